import { HAS_FEW_VIDEOS } from '../collections/collection-queries.js';
import { noSuchCollection } from '../collections/collection.js';
import { NETWORKS, networkOf } from '../networks/networks.js';
import { VIDEO_SUMS, VIDEO_SUMS_LIST, videoSumsIn } from '../videos/sum-queries.js';
import { onMainNetwork } from '../videos/video-queries.js';
import { FRESH, OLD, YOUNG } from '../videos/video.js';

/** @import { CostSums } from '../deals/cost.js' */
/** @import { Network } from '../networks/network.js' */
/** @import { Database, Queries } from '../platform/db/database.js' */
/** @import { Recency } from '../tracking/schedule.js' */
/** @import { VideoSums } from '../videos/sum-queries.js' */

/** @typedef {{ videos: VideoSums, recency: Recency, cost: CostSums, currency: string | null, budget: number | null, networks: NetworkSums[] | null }} CollectionSums `networks` is null if all its videos are the main network's */
/** @typedef {{ currency: string | null, budget: string | null, total: number, videos: string | null, networks: string | null, cost: string | null }} SumsRow */

/**
 * @typedef {object} NetworkSums
 * @property {Network} network
 * @property {VideoSums} videos
 * @property {number} entered how many have counts that were entered
 * @property {number | null} asOf the oldest count among those that are available
 * @property {number | null} heardAt the oldest answer among those that are read
 */

const TIERS = [FRESH, YOUNG, OLD];

/** A video that gives no reading was last heard of when it was checked. */
const HEARD_AT =
  'CASE WHEN v.gone_at IS NULL AND v.read_at IS NOT NULL THEN v.read_at ELSE v.checked_at END';

const RECENCY = [
  ...TIERS.map((tier) => `MIN(${HEARD_AT}) FILTER (WHERE v.tier = ${tier} AND v.left_at IS NULL)`),
  'MIN(v.read_at) FILTER (WHERE v.gone_at IS NULL)',
].join(', ');

const PREFIX = `SUBSTR(v.id, 1, INSTR(v.id, ':'))`;
const BY_NETWORK = `SELECT string_agg(n.list, ',') FROM (
  SELECT CAST(json_array(${PREFIX}, COUNT(v.entered_at), MIN(v.read_at) FILTER (WHERE v.gone_at IS NULL),
    MIN(v.checked_at) FILTER (WHERE v.channel_id IS NOT NULL AND v.entered_at IS NULL AND v.left_at IS NULL),
    ${VIDEO_SUMS_LIST}) AS TEXT) AS list
  FROM TEXTS[c.videos] m CROSS JOIN videos v WHERE v.id = m.value GROUP BY ${PREFIX}) n`;

/** Entered counts do not expire. */
const OLDEST = 'MIN(v.oldest_at) FILTER (WHERE v.entered_at IS NULL), COUNT(v.purged_from),';

/**
 * @param {string} condition without which the collection's videos are not summed
 * @param {boolean} [withOldest] that is not in the index, so it takes each video's whole row
 */
const sumsQuery = (condition, withOldest = false) => `
  SELECT c.currency, c.budget, c.video_count AS total, CASE WHEN ${condition} THEN (
    SELECT CAST(json_array(${VIDEO_SUMS_LIST}, ${withOldest ? OLDEST : ''} ${RECENCY}) AS TEXT)
    FROM TEXTS[c.videos] m CROSS JOIN videos v ${withOldest ? '' : 'INDEXED BY videos_latest'}
    WHERE v.id = m.value ${withOldest ? '' : 'AND v.checked_at IS NOT NULL'}) END AS videos,
    CASE WHEN ${condition} AND INSTR(c.videos, ':') > 0 THEN (${BY_NETWORK}) END AS networks,
    CASE WHEN c.deal_count > 0 THEN (SELECT s.sums FROM costs s WHERE s.collection_id = c.id) END AS cost
  FROM collections c WHERE c.id = ?`;

const SUMS = sumsQuery('true');
const SUMS_WITH_OLDEST = sumsQuery('true', true);
const SUMS_IF_FEW = sumsQuery(HAS_FEW_VIDEOS);

/**
 * @param {SumsRow} row
 * @returns {CollectionSums | null} null if its videos were not summed
 */
function decode({ currency, budget, total, videos, networks, cost }) {
  if (videos === null) return null;
  /** @type {number[]} */
  const list = JSON.parse(videos);
  const sums = videoSumsIn(list);
  // The index leaves out the videos that were never checked.
  sums.pending += total - sums.total;
  sums.total = total;
  return {
    currency,
    budget: budget === null ? null : Number(budget),
    videos: sums,
    recency: { heardAt: list.slice(-1 - TIERS.length, -1), asOf: list[list.length - 1] },
    cost: cost ? JSON.parse(cost) : {},
    networks: networks ? decodeNetworks(networks) : null,
  };
}

/**
 * @param {string} lists
 * @returns {NetworkSums[]} in the networks' order
 */
function decodeNetworks(lists) {
  /** @type {[prefix: string, number, number | null, number | null, ...number[]][]} */
  const rows = JSON.parse(`[${lists}]`);
  return rows
    .map(([prefix, entered, asOf, heardAt, ...sums]) => ({
      network: networkOf(prefix),
      videos: videoSumsIn(sums),
      entered,
      asOf,
      heardAt,
    }))
    .sort((a, b) => NETWORKS.indexOf(a.network) - NETWORKS.indexOf(b.network));
}

/** @type {(db: Queries, sql: string, id: string) => Promise<CollectionSums | null>} */
async function querySums(db, sql, id) {
  /** @type {SumsRow[]} */
  const [row] = await db.all(sql, id);
  if (!row) throw noSuchCollection(id);
  return decode(row);
}

/**
 * All that a collection's stats rest on, in one query.
 * @param {Queries} db
 * @param {string} id
 */
export async function loadSums(db, id) {
  return /** @type {CollectionSums} */ (await querySums(db, SUMS, id));
}

/**
 * The same, with the time of its oldest retained reading, and whether older ones were dropped.
 * @param {Queries} db
 * @param {string} id of a collection that exists
 * @returns {Promise<{ sums: CollectionSums, oldestAt: number | null, dropped: boolean }>}
 */
export async function loadSumsAndOldest(db, id) {
  /** @type {(SumsRow & { videos: string })[]} */
  const [row] = await db.all(SUMS_WITH_OLDEST, id);
  const [oldestAt, purged] = JSON.parse(row.videos).slice(Object.keys(VIDEO_SUMS).length);
  return { sums: /** @type {CollectionSums} */ (decode(row)), oldestAt, dropped: purged > 0 };
}

/**
 * The sums on an event loop: null for a collection that has too many videos for that.
 * @param {Queries} db
 * @param {string} id
 */
export function loadSumsIfFew(db, id) {
  return querySums(db, SUMS_IF_FEW, id);
}

/**
 * The same without a wait, if the database can do that and the collection exists.
 * @param {Database} db
 * @param {string} id
 */
export function sumsAtOnce(db, id) {
  /** @type {SumsRow | undefined} */
  const row = db.firstAtOnce?.(SUMS_IF_FEW, id);
  return row && decode(row);
}

/**
 * Of a collection's videos that the main network never answered for: how many were not even asked for, and when
 * the last of those that are on their way was.
 * @param {Queries} db
 * @param {string} id
 * @param {number} now
 */
export async function loadPending(db, id, now) {
  /** @type {{ unasked: number, lastAskedAt: number | null }[]} */
  const [row] = await db.all(
    `SELECT COUNT(*) - COUNT(v.asked_at) AS unasked, MAX(v.asked_at) FILTER (WHERE v.claimed_until > ?) AS "lastAskedAt"
     FROM TEXTS[(SELECT videos FROM collections WHERE id = ?)] m CROSS JOIN videos v
     WHERE v.id = m.value AND v.status = 'pending' AND ${onMainNetwork('v.id')}`,
    now,
    id,
  );
  return row;
}
