// What job threads read of runs.
import { sourceState } from '../networks/source.js';
import { pageOf } from '../platform/http/paging.js';
import { fileOfRun } from './files/run-files.js';
import { loadPayoutSettings } from './files/settings-commands.js';
import { reviewRun, showRunOutline } from './run-changes.js';
import { listRuns, requireRun } from './run-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Paging } from '../platform/http/paging.js' */
/** @import { WantedFile } from './files/run-files.js' */
/** @import { Run } from './run.js' */

/**
 * @param {Queries} db
 * @param {Paging & { state?: Run['state'] }} request
 */
export async function runsPage(db, { state, after = '0', limit }) {
  const found = await listRuns(db, { state, offset: Number(after), limit: limit + 1 });
  return pageOf(found.map(showRunOutline), limit, () => Number(after) + limit);
}

/**
 * @param {Queries} db
 * @param {{ id: string }} request
 */
export async function runWithTag(db, { id }) {
  const { shown, etag } = await reviewRun(db, await requireRun(db, id));
  return { etag, json: JSON.stringify(shown) };
}

/**
 * @param {Queries} db
 * @param {WantedFile & { id: string }} request
 */
export async function runFile(db, { id, ...wanted }) {
  const { shown } = await reviewRun(db, await requireRun(db, id));
  const { source } = await sourceState.read(db, 'source');
  return fileOfRun(shown, wanted, { settings: await loadPayoutSettings(db), source });
}
