import { pageOf } from '../platform/http/paging.js';
import { listTrail } from './trail-queries.js';
import { showTrailRow } from './trail.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Paging } from '../platform/http/paging.js' */

/**
 * @param {Queries} db
 * @param {Paging & { collection?: string, deal?: string, creator?: string }} request
 */
export async function trailPage(db, { after = '0', limit, ...filter }) {
  const found = await listTrail(db, { ...filter, after: Number(after), limit: limit + 1 });
  return pageOf(found.map(showTrailRow), limit, (last) => last.id);
}
