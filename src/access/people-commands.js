import { changedFields } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { nameKey } from '../platform/text.js';
import { iso } from '../platform/time.js';
import {
  findByLink,
  findPerson,
  listPeople,
  listTokens,
  personTable,
  tokenTable,
} from './people-queries.js';
import { MOST_OF_EACH, deadLink, showPerson } from './people.js';
import { ROSTER_KEY } from './roster.js';
import { addSession, endSessionsOf } from './session-queries.js';

/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Author } from './access.js' */
/** @import { PasswordLink, Person, Token } from './people.js' */
/** @import { Role } from './roles.js' */
/** @import { Session } from './session-queries.js' */

/**
 * `needsAdmin` is whether the people are the only way in, as they are without API_TOKEN.
 * @typedef {Author & { id: string, needsAdmin: boolean }} PersonChange
 */

/** @typedef {{ passwordHash: string, session: Session, now: number }} NewPassword */

/** @typedef {`person.${'invited' | 'changed' | 'link_made' | 'password_set' | 'removed'}` | `token.${'created' | 'revoked'}`} Action */

/** @type {(db: Queries, id: string) => Promise<Person>} */
async function requirePerson(db, id) {
  const [person] = await personTable.get(db, [{ id }]);
  if (person) return person;
  throw new Problem('person_not_found', `Nobody has the id "${id}". GET /people for their ids.`);
}

/** @param {string} name */
const nameTaken = (name) =>
  new Problem(
    'name_taken',
    `A person or a token is called “${name}” already, and the trail could not tell them apart. Choose another name.`,
  );

/** @param {string} what */
const tooMany = (what) =>
  new Problem('too_many_members', `There can be ${MOST_OF_EACH} ${what}. Remove one first.`);

/**
 * Call it after a change. An admin who can sign in is not replaced by one who is only invited.
 * @type {(tx: Queries, change: { needsAdmin: boolean }, was: Person | null) => Promise<void>}
 */
async function keepAnAdmin(tx, { needsAdmin }, was) {
  const admins = (await listPeople(tx)).filter(({ role }) => role === 'admin');
  const tookOne = was?.role === 'admin' && was.passwordHash;
  if (!needsAdmin || admins.some((admin) => admin.passwordHash || !tookOne)) return;
  throw new Problem(
    'admin_needed',
    'Without API_TOKEN, that would leave nobody who can manage people. First make someone an admin, and let them choose a password.',
  );
}

/**
 * @param {object} parts
 * @param {(tx: Queries, author: Author, entries: { action: Action, collectionId: null,
 *   changes: ReturnType<typeof changedFields> }[]) => Promise<void>} parts.appendTrail
 */
export function createPeopleCommands({ appendTrail }) {
  /**
   * Each entry names its person or token, even where the name does not change.
   * @type {(tx: Transaction, author: Author, action: Action, was: Person | Token | null, is: Person | Token | null, more?: object) => Promise<void>}
   */
  function record(tx, author, action, was, is, more) {
    tx.touch('edited', [ROSTER_KEY]);
    const changes = {
      [action.split('.')[0]]: { from: was?.id ?? null, to: is?.id ?? null },
      name: { from: was?.name ?? null, to: is?.name ?? null },
      ...changedFields({ role: was?.role }, { role: is?.role, ...more }),
    };
    return appendTrail(tx, author, [{ action, collectionId: null, changes }]);
  }

  /**
   * Signs the person out everywhere but in the new session. A link that they had stops working.
   * @type {(tx: Transaction, person: Person, chosen: NewPassword) => Promise<void>}
   */
  async function setPassword(tx, person, { passwordHash, session, now }) {
    await personTable.put(tx, [{ ...person, passwordHash, linkHash: null, linkExpiresAt: null }]);
    await endSessionsOf(tx, person.id);
    await addSession(tx, session, now);
    await record(tx, { by: person.name, now }, 'person.password_set', person, person);
  }

  return {
    /**
     * A repeat has the same id, and replaces an invitation that is still open.
     * @type {(tx: Transaction, args: PersonChange & { name: string, role: Role, link: PasswordLink }) => Promise<ReturnType<typeof showPerson>>}
     */
    async invitePerson(tx, { id, name, role, link, ...change }) {
      const people = await listPeople(tx);
      const earlier = people.find((person) => person.id === id) ?? null;
      if (earlier?.passwordHash) throw nameTaken(earlier.name);
      const others = [...people, ...(await listTokens(tx))].filter((one) => one !== earlier);
      if (others.some((other) => nameKey(other.name) === nameKey(name))) throw nameTaken(name);
      if (!earlier && people.length >= MOST_OF_EACH) throw tooMany('people');
      /** @type {Person} */
      const person = {
        ...{ id, name, nameKey: nameKey(name), role, ...link },
        ...{ passwordHash: null, createdAt: change.now },
      };
      await personTable.put(tx, [person]);
      await keepAnAdmin(tx, change, earlier);
      await record(tx, change, 'person.invited', earlier, person);
      return showPerson(person);
    },

    /** @type {(tx: Transaction, args: PersonChange & { role: Role }) => Promise<ReturnType<typeof showPerson>>} */
    async changeRole(tx, { id, role, ...change }) {
      const was = await requirePerson(tx, id);
      const person = { ...was, role };
      if (was.role !== role) {
        await personTable.put(tx, [person]);
        await keepAnAdmin(tx, change, was);
        await record(tx, change, 'person.changed', was, person);
      }
      return showPerson(person);
    },

    /**
     * It replaces any earlier link. The old password works until this one is used.
     * @type {(tx: Transaction, args: Author & { id: string, link: PasswordLink }) => Promise<ReturnType<typeof showPerson>>}
     */
    async giveLink(tx, { id, link, ...author }) {
      const person = { ...(await requirePerson(tx, id)), ...link };
      await personTable.put(tx, [person]);
      const more = { linkExpiresAt: iso(link.linkExpiresAt) };
      await record(tx, author, 'person.link_made', person, person, more);
      return showPerson(person);
    },

    /** @type {(tx: Transaction, args: NewPassword & { linkHash: string }) => Promise<void>} */
    async choosePassword(tx, { linkHash, ...chosen }) {
      const person = await findByLink(tx, linkHash, chosen.now);
      if (!person) throw deadLink();
      await setPassword(tx, person, chosen);
    },

    /**
     * `replaces` is the hash that the present password was checked against.
     * @type {(tx: Transaction, args: NewPassword & { replaces: string | null }) => Promise<void>}
     */
    async changePassword(tx, { replaces, ...chosen }) {
      const [person] = await personTable.get(tx, [{ id: chosen.session.owner }]);
      if (person?.passwordHash !== replaces)
        throw new Problem('unauthorized', 'You were signed out meanwhile. Sign in again.');
      await setPassword(tx, person, chosen);
    },

    /** @type {(tx: Transaction, args: PersonChange) => Promise<void>} */
    async removePerson(tx, { id, ...change }) {
      const person = await requirePerson(tx, id);
      await personTable.remove(tx, [person]);
      await endSessionsOf(tx, id);
      await keepAnAdmin(tx, change, person);
      await record(tx, change, 'person.removed', person, null);
    },

    /**
     * Tokens may share a name, so that one can be replaced without a gap. A repeat has the same id.
     * @type {(tx: Transaction, args: Author & { token: Token }) => Promise<void>}
     */
    async addToken(tx, { token, ...author }) {
      if (await findPerson(tx, token.name)) throw nameTaken(token.name);
      const tokens = await listTokens(tx);
      const earlier = tokens.find(({ id }) => id === token.id) ?? null;
      if (!earlier && tokens.length >= MOST_OF_EACH) throw tooMany('tokens');
      await tokenTable.put(tx, [token]);
      if (earlier) await endSessionsOf(tx, earlier.id);
      await record(tx, author, 'token.created', earlier, token);
    },

    /** @type {(tx: Transaction, args: Author & { id: string }) => Promise<void>} */
    async revokeToken(tx, { id, ...author }) {
      const [token] = await tokenTable.get(tx, [{ id }]);
      if (!token)
        throw new Problem(
          'token_not_found',
          `No token has the id "${id}". GET /tokens for their ids.`,
        );
      await tokenTable.remove(tx, [token]);
      await endSessionsOf(tx, id);
      await record(tx, author, 'token.revoked', token, null);
    },
  };
}
