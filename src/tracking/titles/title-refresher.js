import { idsPerCall, quota } from '../../networks/readers.js';
import { passable } from '../breaker.js';
import { loadTracking, trackerState } from '../tracker-queries.js';
import { nextStep, roundAt } from './round.js';
import { rowsAfter } from './title-queries.js';

/** @import { Limits } from '../../networks/network.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Refresher } from '../refresher.js' */
/** @import { TrackerWrites } from '../tracker-commands.js' */
/** @import { Titles } from './title-commands.js' */

/** @typedef {(ids: string[], fence: number) => Promise<Map<string, Titles> | null>} AskTitles null if the call was not made, or failed */

/**
 * The tracker's duty of refreshing the titles that no reading does. It says whether more may be waiting.
 * @param {{ db: Queries, write: TrackerWrites, refresher: Refresher, limits: Limits, now: () => number }} parts
 * @returns {(fence: number) => Promise<boolean>}
 */
export function createTitleRefresher({ db, write, refresher, limits, now }) {
  /** @type {AskTitles} */
  async function askForVideos(ids, fence) {
    const made = await refresher.forTitles(
      'videos',
      (client) => client.fetch('videos', ids),
      fence,
    );
    if (!made) return null;
    return new Map([...made].flatMap(([id, { details }]) => (details ? [[id, details]] : [])));
  }

  /** @type {AskTitles} */
  async function askForChannels(ids, fence) {
    const filter = { id: ids.join() };
    const made = await refresher.forTitles('channels', (client) => client.channels(filter), fence);
    return made && new Map(made.map(({ id, title }) => [id, { title }]));
  }

  async function mayCall() {
    const { meter, upstream } = await loadTracking(db, now());
    const failures = [upstream.videos, upstream.titles];
    return (
      failures.every((failure) => passable(failure, now()) > 0) &&
      quota.allowance(meter, 'videos', 'titles', limits, now()) > 0
    );
  }

  return async function refreshTitles(fence) {
    const at = now();
    const { titleRound } = await trackerState.read(db, 'titleRound');
    const current = roundAt(titleRound, at);
    if (!current?.subject || !(await mayCall())) return false;
    const { subject, after } = current;
    const rows = await rowsAfter[subject](db, after, at);
    const { keys, ids, round } = nextStep(current, rows, idsPerCall);

    const ask = subject === 'creators' ? askForChannels : askForVideos;
    const found = ids.length > 0 ? await ask(ids, fence) : new Map();
    if (!found) return false;
    /** @type {[string, Titles | null][]} */
    const titles = ids.map((id) => [id, found.get(id) ?? null]);
    await write.recordTitles({ subject, keys, titles, round, at });
    return true;
  };
}
