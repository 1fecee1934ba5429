import { randomUUID } from 'node:crypto';
import { Problem } from '../platform/problems.js';
import { nameKey } from '../platform/text.js';

/** @import { Instalment, Terms } from '../deals/terms.js' */
/** @import { Outline } from './collection-queries.js' */

const MAX_VIDEOS = 50_000;
export const MAX_DEALS = 50_000;

/** @typedef {{ name: string | null, currency: string | null, client: string | null, archived: boolean, budget: number | null, markup: number | null, instalments?: Instalment[] | null }} Details `instalments` are for its new deals */

/**
 * `videos` are in first-seen order, the deals' included.
 * @typedef {Details & { id: string, videos: string[], deals: Terms[] }} Collection
 */

/** @typedef {Pick<Collection, 'videos' | 'deals' | 'currency'>} Contents what a sheet decides */

/**
 * @param {number} videos
 * @param {number} deals
 */
export function checkSize(videos, deals) {
  if (videos <= MAX_VIDEOS && deals <= MAX_DEALS) return;
  const [count, most, what] =
    videos > MAX_VIDEOS ? [videos, MAX_VIDEOS, 'videos'] : [deals, MAX_DEALS, 'deals'];
  throw new Problem(
    'too_large',
    `A collection holds at most ${most} ${what}, and this would have ${count}. Split it.`,
  );
}

/** @param {string} id */
export function noSuchCollection(id) {
  return new Problem(
    'collection_not_found',
    `There is no collection "${id}". Create it with PUT /collections/${id}.`,
  );
}

/**
 * A collection's details, with any that are given in their place.
 * @param {Outline | null | undefined} stored
 * @param {Partial<Details>} [given]
 * @returns {Details}
 */
export function detailsOf(stored, given = {}) {
  const {
    name = stored?.name ?? null,
    currency = stored?.currency ?? null,
    client = stored?.client ?? null,
    archived = stored?.archived === 1,
    budget = stored?.budget ?? null,
    markup = stored?.markup ?? null,
    instalments = stored?.instalments,
  } = given;
  return {
    name,
    currency,
    client,
    archived,
    budget,
    markup,
    instalments: instalments ?? undefined,
  };
}

/**
 * The row of a collection that has just been written.
 * @param {Collection} collection
 * @param {Outline | undefined} stored
 * @param {number} now
 */
export function newRow(collection, stored, now) {
  const { id, name, currency, client, archived, instalments = null, videos, deals } = collection;
  return {
    id,
    name,
    currency,
    client,
    clientKey: client && nameKey(client),
    archived: Number(archived),
    revision: newRevision(),
    videoCount: videos.length,
    dealCount: deals.length,
    madeAt: stored?.madeAt ?? now,
    updatedAt: now,
    choices: stored?.choices ?? null,
    instalments,
    budget: collection.budget,
    markup: collection.markup,
    videos,
  };
}

/**
 * A revision is random, so that it never repeats after a delete or a restore.
 * @returns {string}
 */
export function newRevision() {
  return randomUUID();
}

/** @param {{ revision: string }} row */
export function collectionTag({ revision }) {
  return `"${revision}"`;
}

const MOST_NOTED = 1000;

/**
 * Notes what is added between two imports, so that the second can ask before it removes that.
 * @param {Outline['choices']} choices null if the collection has had no import
 * @param {'addedDeals' | 'addedVideos'} list
 * @param {string[]} ids
 */
export function withAdded(choices, list, ids) {
  if (!choices || ids.length === 0) return choices;
  const all = new Set([...JSON.parse(choices[list] ?? '[]'), ...ids]);
  return { ...choices, [list]: JSON.stringify([...all].slice(-MOST_NOTED)) };
}
