import { Problem } from '../platform/problems.js';
import { MINUTE, SECOND } from '../platform/time.js';
import { countersOfKnownBrowser, countersOfStranger, countersOfToken } from './attempts.js';
import { isPassword } from './passwords.js';
import { findPerson, findToken } from './people-queries.js';
import { faultOfName, tidyName } from './people.js';
import { hashOfSecret } from './secrets.js';
import { signInWait } from './sign-in-commands.js';

/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Access } from './access.js' */
/** @import { Counter } from './attempts.js' */
/** @import { Person } from './people.js' */
/** @import { Draft } from './sessions.js' */
/** @import { attemptSignIn } from './sign-in-commands.js' */

/** @typedef {{ ip?: string, headers: { cookie?: string } }} Request */

/** @param {number} wait */
function refuseDuring(wait) {
  if (wait === 0) return;
  const minutes = Math.ceil(wait / MINUTE);
  throw new Problem(
    'too_many_attempts',
    `Too many wrong tokens or passwords were tried. Try again in ${minutes} ${minutes === 1 ? 'minute' : 'minutes'}.`,
    { retryAfter: Math.ceil(wait / SECOND) },
  );
}

/**
 * @param {unknown} error
 * @returns {error is Problem}
 */
export function isTooMany(error) {
  return error instanceof Problem && error.code === 'too_many_attempts';
}

/**
 * The ways to begin a session. Each gives the stored session and its cookies, or null for a wrong
 * guess, and throws `too_many_attempts` while there have been too many of those.
 * @param {object} parts
 * @param {Access} parts.access
 * @param {Queries} parts.db
 * @param {Writes<{ attemptSignIn: typeof attemptSignIn }>} parts.write
 * @param {() => number} parts.now
 * @param {import('pino').Logger} parts.log
 */
export function createSignIn({ access, db, write, now, log }) {
  const { sessions } = access;

  /**
   * @param {Request} request
   * @param {Counter[]} counters
   * @param {() => Promise<Draft | null>} check gives a session if the guess is right
   * @param {Person} [person] whose password is being guessed
   */
  async function attempt({ ip }, counters, check, person) {
    // Reading first keeps a flood of refused attempts away from the hashing and the writer.
    refuseDuring(await signInWait(db, counters, now()));
    const draft = await check();
    const admission = draft && { session: draft.session, passwordHash: person?.passwordHash };
    const { wait, admitted } = await write.attemptSignIn({ counters, admission, now: now() });
    refuseDuring(wait);
    if (admitted) return draft;
    // A name that nobody has is left out, since it may be a password typed into the wrong field.
    log.warn({ address: ip, person: person?.name }, 'A wrong password or token was tried.');
    return null;
  }

  /** @type {(person: Person | undefined, password: string) => Promise<Draft | null>} */
  async function checkPassword(person, password) {
    const isRight = await isPassword(password, person?.passwordHash);
    return person && isRight ? sessions.draftForPerson(person) : null;
  }

  /** @type {(secret: string) => Promise<Draft | null>} */
  async function checkToken(secret) {
    if (access.isToken(secret)) return sessions.draftForToken(null);
    const token = await findToken(db, hashOfSecret(secret));
    return token ? sessions.draftForToken(token) : null;
  }

  return {
    /** @type {(request: Request, secret: string) => Promise<Draft | null>} */
    withToken: (request, secret) =>
      attempt(request, countersOfToken(request.ip ?? ''), () => checkToken(secret.trim())),

    /** @type {(request: Request, name: string, password: string) => Promise<Draft | null>} */
    async withPassword(request, name, password) {
      const person = faultOfName(tidyName(name)) ? undefined : await findPerson(db, name);
      const counters =
        person && sessions.isKnownBrowser(request.headers.cookie, person)
          ? countersOfKnownBrowser(person)
          : countersOfStranger(name, request.ip ?? '');
      return attempt(request, counters, () => checkPassword(person, password), person);
    },

    /**
     * For someone who is signed in already, and must show that they know their password.
     * @type {(request: Request, person: Person, password: string) => Promise<Draft | null>}
     */
    again(request, person, password) {
      const counters = countersOfKnownBrowser(person);
      return attempt(request, counters, () => checkPassword(person, password), person);
    },
  };
}
