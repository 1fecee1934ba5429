import { defineTable } from '../platform/db/table.js';
import { copyWith } from '../platform/lists.js';
import { folded } from '../platform/text.js';
import { loadVideosOrBlanks } from '../videos/video-queries.js';
import { storedVideo } from '../videos/video.js';
import { keyOfDeal } from './deal.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { DealPart } from './windows/deal-sums.js' */
/** @import { Deal } from './deal.js' */
/** @import { DealKey, Standing } from './standing.js' */
/** @import { Terms } from './terms.js' */
/** @import { Check } from './watching/checks.js' */
/** @import { ClosedWindow } from './windows/windows.js' */

/** @typedef {{ collectionId: string, id: string, place: number, terms: Terms }} DealRow */

/**
 * One video's part in a deal, with all that a new reading of it needs.
 * @typedef {object} WindowFacts
 * @property {string} collectionId
 * @property {string} dealId
 * @property {number | null} startsAt the start that the deal sets for it
 * @property {number} priced 1 if the deal pays for it
 * @property {ClosedWindow[] | null} earlier its figures at deadlines that edits have replaced
 * @property {Check[] | null} retired its checks with gaps that edits have taken out
 * @property {string | null} account the key of the account through which it is read
 * @property {number | null} wakeAt when time alone next changes it
 */

/** @typedef {WindowFacts & Required<DealPart>} WindowRow */

const DEAL = /** @type {const} */ ({
  collectionId: 'text',
  id: 'text',
  place: 'int',
  terms: 'json',
});

/** @type {Table<DealRow, 'collectionId' | 'id'>} */
const withoutKey = defineTable('deals', ['collectionId', 'id'], DEAL);

/** @type {Table<DealRow & { fieldsKey: string | null }, 'collectionId' | 'id'>} */
const withKey = defineTable('deals', ['collectionId', 'id'], { ...DEAL, fieldsKey: 'text' });

/** What a search looks through. @param {Terms} terms */
const fieldsKeyOf = ({ fields }) => (fields ? folded(Object.values(fields).join('\n')) : null);

export const dealTable = {
  get: withoutKey.get,
  find: withoutKey.find,
  remove: withoutKey.remove,
  /** @type {(tx: Queries, rows: DealRow[]) => Promise<void>} */
  put: (tx, rows) =>
    withKey.put(
      tx,
      rows.map((row) => copyWith(row, { fieldsKey: fieldsKeyOf(row.terms) })),
    ),
};

/** @type {Table<WindowRow, 'collectionId' | 'videoId'>} */
export const windowTable = defineTable('windows', ['collectionId', 'videoId'], {
  collectionId: 'text',
  videoId: 'text',
  dealId: 'text',
  deadline: 'int',
  figure: 'json',
  startsAt: 'int',
  free: 'int',
  priced: 'int',
  twice: 'int',
  video: 'json',
  forecast: 'json',
  checks: 'json',
  held: 'json',
  earlier: 'json',
  retired: 'json',
  keepUntil: 'int',
  gaps: 'json',
  place: 'json',
  account: 'text',
  countNeeded: 'int',
  wakeAt: 'int',
});

/**
 * In the collection's order.
 * @param {Queries} db
 * @param {string} collectionId
 */
export function listDeals(db, collectionId) {
  return dealTable.find(db, 'WHERE t.collection_id = ? ORDER BY t.place', collectionId);
}

/**
 * The same deals' terms, each as JSON.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function listTermsAsJson(db, collectionId) {
  /** @type {{ terms: string }[]} */
  const rows = await db.all(
    'SELECT terms FROM deals WHERE collection_id = ? ORDER BY place',
    collectionId,
  );
  return rows.map((row) => row.terms);
}

const DEALS_PER_READ = 2000;

/**
 * The headings of all the fields that a collection's deals have, the commonest first.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function listFieldHeadings(db, collectionId) {
  const rest = `WHERE t.collection_id = ? AND t.fields_key IS NOT NULL AND t.id > ? ORDER BY t.id LIMIT ${DEALS_PER_READ}`;
  /** @type {Map<string, number>} */
  const counts = new Map();
  let rows = await dealTable.find(db, rest, collectionId, '');
  while (rows.length > 0) {
    for (const heading of rows.flatMap(({ terms }) => Object.keys(terms.fields ?? {})))
      counts.set(heading, (counts.get(heading) ?? 0) + 1);
    rows = await dealTable.find(db, rest, collectionId, rows[rows.length - 1].id);
  }
  return [...counts].sort(([, a], [, b]) => b - a).map(([heading]) => heading);
}

/**
 * @param {Queries} db
 * @param {Pick<DealRow, 'collectionId' | 'terms'>[]} deals
 */
export function windowsOfDeals(db, deals) {
  const keys = deals.flatMap(({ collectionId, terms }) =>
    terms.videos.map((videoId) => ({ collectionId, videoId })),
  );
  return windowTable.get(db, keys);
}

/**
 * In every collection.
 * @param {Queries} db
 * @param {string[]} videoIds
 */
export function windowsOfVideos(db, videoIds) {
  return windowTable.find(
    db,
    'WHERE t.video_id IN (SELECT m.value FROM TEXTS[?] m)',
    JSON.stringify(videoIds),
  );
}

/**
 * The videos of the windows that time alone has changed.
 * @param {Queries} db
 * @param {number} now
 * @param {number} limit
 */
export async function videosWaking(db, now, limit) {
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    'SELECT video_id AS id FROM windows WHERE wake_at <= ? ORDER BY wake_at LIMIT ?',
    now,
    limit,
  );
  return rows.map((row) => row.id);
}

/**
 * For each video that other collections price, how many do: 1, or 2 for any more.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {string[]} videoIds
 */
export async function countPricedElsewhere(db, collectionId, videoIds) {
  if (videoIds.length === 0) return new Map();
  /** @type {{ id: string, count: number }[]} */
  const rows = await db.all(
    `SELECT * FROM (SELECT m.value AS id, (SELECT COUNT(*) FROM (SELECT 1 AS one FROM windows w
       WHERE w.video_id = m.value AND w.priced = 1 AND w.collection_id <> ? LIMIT 2) r) AS count FROM TEXTS[?] m) c
     WHERE c.count > 0`,
    collectionId,
    JSON.stringify(videoIds),
  );
  return new Map(rows.map((row) => [row.id, row.count]));
}

/**
 * The place after a collection's last deal.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function nextPlace(db, collectionId) {
  /** @type {{ last: number | null }[]} */
  const [{ last }] = await db.all(
    'SELECT MAX(place) AS last FROM standings WHERE collection_id = ?',
    collectionId,
  );
  return (last ?? -1) + 1;
}

/**
 * All the terms of some deals that exist, in the same order.
 * @param {Queries} db
 * @param {DealKey[]} deals
 */
export async function termsOfDeals(db, deals) {
  const rows = await dealTable.get(db, deals);
  const byKey = new Map(rows.map((row) => [keyOfDeal(row), row.terms]));
  return deals.map((deal) => /** @type {Terms} */ (byKey.get(keyOfDeal(deal))));
}

/**
 * Some deals of one collection, by id, as a write is about to store them. A deal whose windows stay
 * as they are is not in `windows`.
 * @typedef {{ terms: Map<string, Terms>, windows: Map<string, WindowRow[]> }} Unsaved
 */

/**
 * Adds their terms, windows and videos to some deals' standings.
 * @param {Queries} db
 * @param {Standing[]} standings
 * @param {Unsaved} [unsaved] of all of them
 * @returns {Promise<Deal[]>}
 */
export async function loadDeals(db, standings, unsaved) {
  if (standings.length === 0) return [];
  const allTerms = unsaved
    ? standings.map(({ id }) => /** @type {Terms} */ (unsaved.terms.get(id)))
    : await termsOfDeals(db, standings);
  const rows = standings.flatMap(({ collectionId, id }, place) =>
    unsaved?.windows.has(id) ? [] : { collectionId, terms: allTerms[place] },
  );
  const videos = await loadVideosOrBlanks(
    db,
    allTerms.flatMap((terms) => terms.videos),
  );
  const found = (await windowsOfDeals(db, rows)).concat(
    standings.flatMap(({ id }) => unsaved?.windows.get(id) ?? []),
  );
  const windows = new Map(found.map((row) => [`${row.collectionId} ${row.videoId}`, row]));
  return standings.map((standing, index) => {
    const terms = allTerms[index];
    const parts = terms.videos.map((id) => {
      const { deadline, figure, held, keepUntil, gaps, checks, place, countNeeded } =
        /** @type {WindowRow} */ (windows.get(`${standing.collectionId} ${id}`));
      return {
        video: storedVideo(videos, id),
        deadline,
        figure,
        held,
        keepUntil,
        gaps,
        checks,
        place,
        countNeeded,
      };
    });
    return { terms, standing, parts };
  });
}

/**
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function listDealIds(db, collectionId) {
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    'SELECT id FROM deals WHERE collection_id = ? ORDER BY place',
    collectionId,
  );
  return rows.map((row) => row.id);
}

/**
 * The windows of other collections that price a video which this deal prices.
 * @param {Queries} db
 * @param {DealKey} deal
 * @param {number} limit
 */
export function windowsPricedElsewhere(db, { collectionId, id }, limit) {
  const rest = `WHERE t.priced = 1 AND t.collection_id <> ? AND t.video_id IN (SELECT w.video_id FROM windows w
    WHERE w.collection_id = ? AND w.deal_id = ? AND w.twice = 1) LIMIT ?`;
  return windowTable.find(db, rest, collectionId, collectionId, id, limit);
}
