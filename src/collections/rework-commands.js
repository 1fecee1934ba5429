import { reworkStandings, reworkWindows } from '../deals/rework-commands.js';
import { RULES_VERSION } from '../deals/standing.js';
import { scan } from '../platform/db/scan.js';
import { sharedState } from '../platform/db/shared-state.js';
import { lastCheck, listVideos, videoTable } from '../videos/video-queries.js';
import { clockState, confirmedNow } from '../platform/clock.js';
import { listCollections } from './collection-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { SharedState } from '../platform/db/shared-state.js' */

const ROWS_PER_STEP = 1000;

/** @type {SharedState<{ rulesVersion?: number }>} */
const rulesState = sharedState();

/**
 * Whether all that is stored was worked out by these rules, or by later ones.
 * @param {Queries} db
 */
export async function hasPresentRules(db) {
  const { rulesVersion = 0 } = await rulesState.read(db, 'rulesVersion');
  return rulesVersion >= RULES_VERSION;
}

/**
 * All the rows of a list, a step at a time.
 * @template {{ id: string }} Row
 * @param {Queries} db
 * @param {(db: Queries, after: string, limit: number) => Promise<Row[]>} list
 * @returns {AsyncGenerator<Row[]>}
 */
function inSteps(db, list) {
  return scan((last, limit) => list(db, last?.id ?? '', limit), ROWS_PER_STEP);
}

/** @param {Queries} db */
async function* collectionsWithDeals(db) {
  for await (const outlines of inSteps(db, listCollections))
    yield* outlines.filter(({ dealCount }) => dealCount > 0);
}

/**
 * Works out again all that is stored but follows from something else: each deal's standing, and the
 * keys by which videos are sorted and searched.
 * @param {Queries} tx
 * @param {number} now
 */
export async function reworkStore(tx, now) {
  for await (const videos of inSteps(tx, listVideos)) await videoTable.put(tx, videos);

  // Format 1 kept no confirmed time, and YouTube's last answer stands for it.
  const { clock } = await clockState.read(tx, 'clock');
  const confirmedAt = clock ? null : await lastCheck(tx);
  if (confirmedAt)
    await clockState.write(tx, { clock: { confirmedAt: Math.min(now, confirmedAt), skewMs: 0 } });
  const confirmed = await confirmedNow(tx, now);

  // All windows come first, because a deal's flags depend on the windows of other collections.
  for await (const { id } of collectionsWithDeals(tx)) await reworkWindows(tx, id);
  for await (const collection of collectionsWithDeals(tx))
    await reworkStandings(tx, collection, { now, confirmed });
  await rulesState.write(tx, { rulesVersion: RULES_VERSION });
}
