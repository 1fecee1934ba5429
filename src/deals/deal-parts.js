// Many changes to deals are worked out and stored a part at a time, which bounds the memory they take.
import { pack, stillHolds, unpack, withBasis } from '../platform/db/plans.js';
import { groupBy } from '../platform/lists.js';
import { planDeals } from './deal-commands.js';

/** @import { Author } from '../access/access.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Basis, Packed } from '../platform/db/plans.js' */
/** @import { DealChange } from './deal-changes.js' */
/** @import { DealsPlan } from './deal-commands.js' */
/** @import { Pricing } from './standing.js' */

/** @typedef {[changes: Packed<DealChange[]>, basis: Packed<Basis>, plan: Packed<DealsPlan>]} PreparedPart */

export const DEALS_PER_PART = 500;
const VIDEOS_PER_PART = 2000;

/** @param {{ dealCount: number, videoCount: number }} counts */
export function exceedsPart({ dealCount, videoCount }) {
  return dealCount > DEALS_PER_PART || videoCount > VIDEOS_PER_PART;
}

/** @param {DealChange['is']} row */
const countVideos = (row) => row?.terms.videos.length ?? 0;

/**
 * Deals that pass a video between them are in one part, since its window goes with it. Otherwise the
 * changes keep their order.
 * @param {DealChange[]} changes
 * @returns {DealChange[][]}
 */
export function inParts(changes) {
  if (changes.length === 0) return [];
  /** Each change points to an earlier one of its group, or to itself. */
  const leaders = changes.map((_, place) => place);
  /** @param {number} place */
  function leaderOf(place) {
    while (leaders[place] !== place) place = leaders[place] = leaders[leaders[place]];
    return place;
  }
  /** @type {Map<string, number>} */
  const holders = new Map();
  changes.forEach(({ was }, place) => was?.terms.videos.forEach((id) => holders.set(id, place)));
  changes.forEach(({ is }, place) => {
    for (const video of is?.terms.videos ?? []) {
      const [one, other] = [leaderOf(place), leaderOf(holders.get(video) ?? place)];
      leaders[Math.max(one, other)] = Math.min(one, other);
    }
  });

  /** @type {DealChange[][]} */
  const parts = [[]];
  let [dealCount, videoCount] = [0, 0];
  for (const group of groupBy(changes.keys(), leaderOf).values()) {
    if (dealCount >= DEALS_PER_PART || videoCount >= VIDEOS_PER_PART) {
      parts.push([]);
      [dealCount, videoCount] = [0, 0];
    }
    for (const change of group.map((place) => changes[place])) {
      parts[parts.length - 1].push(change);
      dealCount++;
      videoCount += Math.max(countVideos(change.was), countVideos(change.is));
    }
  }
  return parts.length > 1 ? parts : [changes];
}

/**
 * Works some parts out from a snapshot.
 * @param {Queries} db
 * @param {Author & { collection: Pricing, parts: Packed<DealChange[]>[], alone?: boolean }} args
 *   `alone` makes it a long job
 */
export async function prepareParts(db, { collection, parts, by, now }) {
  /** @type {PreparedPart[]} */
  const prepared = [];
  for (const changes of parts) {
    const { basis, value } = await withBasis(db, (own) =>
      planDeals(own, collection, unpack(changes), { by, now }),
    );
    prepared.push([changes, basis, pack(value)]);
  }
  return prepared;
}

/**
 * Gives the plans of prepared parts, for `storeDeals`. One whose deals or videos have changed since, as by a
 * payment or a reading, is worked out again. Call it before the write has changed anything.
 * @param {Queries} tx
 * @param {Pricing} collection
 * @param {PreparedPart[]} parts
 * @param {Author} author
 */
export async function plansOfPrepared(tx, collection, parts, author) {
  const plans = [];
  for (const [changes, basis, plan] of parts) {
    plans.push(
      (await stillHolds(tx, basis))
        ? () => unpack(plan)
        : () => planDeals(tx, collection, unpack(changes), author),
    );
  }
  return plans;
}
