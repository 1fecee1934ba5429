import {
  dueForCounting,
  dueForListing,
  dueForLookup,
  filterOf,
} from '../deals/watching/channel-queries.js';
import { dealsWatching } from '../deals/standing-queries.js';
import { uploadsCountFrom } from '../deals/watching/watch.js';
import { MAIN_NETWORK } from '../networks/networks.js';
import { idsPerCall, quota } from '../networks/readers.js';
import { chunksOf } from '../platform/lists.js';
import { floorTo } from '../platform/time.js';
import { passable } from './breaker.js';
import { loadTracking } from './tracker-queries.js';

/** @import { ChannelRow } from '../deals/watching/channel-queries.js' */
/** @import { ChannelFilter, Limits, Upload } from '../networks/network.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Refresher } from './refresher.js' */
/** @import { watchCommands } from './watch-commands.js' */

/** @typedef {Writes<typeof watchCommands>} WatchWrites */
/** @typedef {{ name: string, uploads: Upload[], at: number }} Listed */

/** Few, so that readings always find a free connection. */
const PARALLEL_CALLS = 4;
const MOST_PAGES = 4;

/**
 * The tracker's duty of looking for uploads. It says whether more may be waiting.
 * @param {{ db: Queries, write: WatchWrites, refresher: Refresher, limits: Limits, now: () => number }} parts
 * @returns {(fence: number) => Promise<boolean>}
 */
export function createWatcher({ db, write, refresher, limits, now }) {
  /** @type {(rows: ChannelRow[], filter: ChannelFilter, fence: number) => Promise<boolean>} */
  async function count(rows, filter, fence) {
    const names = rows.map(({ name }) => name);
    const made = await refresher.channels(filter, fence);
    if (made) await write.recordChannels({ names, channels: made.reply, at: made.at });
    else await write.postponeChannels({ names, now: now() });
    return Boolean(made);
  }

  /** @type {(row: ChannelRow, fence: number) => Promise<Listed | null>} */
  async function list({ name, uploads: playlist }, fence) {
    const at = now();
    /** @type {Map<string, Upload>} */
    const found = new Map();
    /** @type {string | null} */
    let page = null;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const made = await refresher.uploads(String(playlist), page, fence);
      if (!made) return write.postponeChannels({ names: [name], now: now() }).then(() => null);
      const { uploads, next } = made.reply;
      for (const upload of uploads) found.set(upload.video, upload);
      // The order is not promised, so the last one alone cannot say that the rest are too old.
      const latest = Math.max(...uploads.slice(-5).map(({ publishedAt }) => publishedAt));
      if (
        !next ||
        (await dealsWatching(db, MAIN_NETWORK, [name])).every(
          (one) => latest < uploadsCountFrom(one),
        )
      )
        break;
      page = next;
    }
    return { name, uploads: [...found.values()], at };
  }

  /**
   * A video that YouTube does not show has no entry.
   * @type {(ids: string[], fence: number) => Promise<Map<string, string | null> | null>} null if a call failed
   */
  async function formatsOf(ids, fence) {
    const formats = new Map();
    for (const some of chunksOf(ids, idsPerCall)) {
      const made = await refresher.details(some, fence);
      if (!made) return null;
      for (const [id, { details }] of made.reply) formats.set(id, details?.format ?? null);
    }
    return formats;
  }

  /**
   * Some channels share the call for the formats of their new uploads.
   * @type {(rows: ChannelRow[], fence: number) => Promise<boolean>}
   */
  async function lookThrough(rows, fence) {
    /** @type {Listed[]} */
    const waiting = [];
    /** @type {Set<string>} */
    const unasked = new Set();
    const looks = rows.map(async (row) => {
      const listed = await list(row, fence);
      if (!listed) return false;
      const ids = await write.recordUploads({ ...listed, now: now() });
      if (ids.length > 0) waiting.push(listed);
      for (const id of ids) unasked.add(id);
      return true;
    });
    const anyListed = (await Promise.all(looks)).includes(true);
    if (waiting.length === 0) return anyListed;

    const formats = await formatsOf([...unasked], fence);
    const unplaced = [];
    for (const { name, uploads, at } of waiting) {
      const shown = uploads.filter(({ video }) => formats?.has(video) || !unasked.has(video));
      const args = { name, uploads: shown, formats: [...(formats ?? [])], at, now: now() };
      if (!formats || (await write.recordUploads(args)).length > 0) unplaced.push(name);
    }
    if (unplaced.length > 0) await write.postponeChannels({ names: unplaced, now: now() });
    return formats !== null;
  }

  /**
   * Channels that have an id share calls, and each handle needs its own.
   * @param {ChannelRow[]} rows
   * @param {number} fence
   */
  function counts(rows, fence) {
    const byId = rows.filter((row) => 'id' in filterOf(row));
    return [
      ...chunksOf(byId, idsPerCall).map((some) => {
        const ids = new Set(some.flatMap((row) => Object.values(filterOf(row))));
        return () => count(some, { id: [...ids].join() }, fence);
      }),
      ...rows
        .filter((row) => !byId.includes(row))
        .map((row) => () => count([row], filterOf(row), fence)),
    ];
  }

  return async function watch(fence) {
    const time = now();
    const { plan, meter, upstream } = await loadTracking(db, time);
    const room = Math.min(
      PARALLEL_CALLS,
      passable(upstream.videos, time) && Infinity,
      passable(upstream.channels, time),
      quota.allowance(meter, 'videos', 'watch', limits, time),
    );
    if (room < 1) return false;
    const most = room * idsPerCall;
    // Counts go first, so that no one channel's failing call is the probe for all. All names are
    // looked up before any is listed, so that two names of one channel are known as such.
    let calls = counts(await dueForCounting(db, floorTo(time, plan.watch.countMs), most), fence);
    if (calls.length === 0) calls = counts(await dueForLookup(db, time, most), fence);
    if (calls.length === 0) return lookThrough(await dueForListing(db, time, room), fence);
    return (await Promise.all(calls.slice(0, room).map((call) => call()))).includes(true);
  };
}
