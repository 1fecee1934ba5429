import { listPeople, listTokens } from '../../access/people-queries.js';
import { LINK_DAYS, LONGEST_NAME } from '../../access/people.js';
import { ROLES } from '../../access/roles.js';
import { iso } from '../../platform/time.js';
import { render } from '../render.js';

/** @import { Person } from '../../access/people.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

/**
 * @param {Person} person
 * @param {{ frame: Frame, now: number }} args
 */
function personRow({ id, name, role, passwordHash, linkExpiresAt }, { frame, now }) {
  const isOwn = frame.signedIn === name;
  const linkEnds = linkExpiresAt !== null && linkExpiresAt > now ? iso(linkExpiresAt) : null;
  const invitation = linkEnds
    ? { tone: 'info', words: 'invited' }
    : { tone: 'warn', words: 'invitation expired' };
  return {
    id,
    name,
    role,
    isOwn,
    linkEnds,
    invitation: passwordHash === null ? invitation : null,
    beforeNewLink: linkEnds ? `The link that “${name}” has now will stop working.` : '',
    beforeRemoving: isOwn
      ? 'You are removing yourself. You will be signed out at once, and only another admin can invite you again.'
      : `“${name}” will be signed out at once. Their changes stay in the trail, and their tokens and share links keep working.`,
  };
}

/**
 * @param {Queries} db
 * @param {{ frame: Frame, now: number }} args
 */
export async function teamPage(db, args) {
  const people = (await listPeople(db)).map((person) => personRow(person, args));
  const tokens = await listTokens(db);
  return render('team', {
    frame: args.frame,
    roles: ROLES,
    linkDays: LINK_DAYS,
    longestName: LONGEST_NAME,
    isOpen: people.length === 0 && !args.frame.signedIn,
    people,
    tokens: tokens.map(({ id, name, role, createdAt }) => ({ id, name, role, createdAt })),
  });
}
