import { listPeople, listTokens } from '../../access/people-queries.js';
import { LINK_DAYS, LONGEST_NAME, showPerson, showToken } from '../../access/people.js';
import { ROLES } from '../../access/roles.js';
import { render } from '../render.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

/**
 * @param {Queries} db
 * @param {{ frame: Frame, now: number }} args
 */
export async function teamPage(db, { frame, now }) {
  return render('team', {
    ...{ frame, now, roles: ROLES, linkDays: LINK_DAYS, longestName: LONGEST_NAME },
    people: (await listPeople(db)).map(showPerson),
    tokens: (await listTokens(db)).map(showToken),
  });
}
