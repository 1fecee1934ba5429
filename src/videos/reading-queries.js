import { ROWS_PER_STATEMENT, defineTable, rowsParameter } from '../platform/db/table.js';
import { chunksOf, groupBy } from '../platform/lists.js';
import { MINUTE } from '../platform/time.js';

/** @import { Counts } from '../networks/network.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Neighbours, Point } from './milestones.js' */
/** @import { Video } from './video.js' */

/**
 * `imported` is 1 or 0, and the readings of one import share their `importedAt`. `goneAt` and `goneUntil` are as in a Point.
 * @typedef {Counts & { videoId: string, at: number, imported: number, importedAt?: number | null, importedBy?: string | null, goneAt?: number | null, goneUntil?: number | null }} Reading
 */

/** @type {Table<Reading, 'videoId' | 'at'>} */
export const readingTable = defineTable('readings', ['videoId', 'at'], {
  videoId: 'text',
  at: 'int',
  views: 'int',
  likes: 'int',
  comments: 'int',
  imported: 'int',
  importedAt: 'int',
  importedBy: 'text',
  goneAt: 'int',
  goneUntil: 'int',
});

/**
 * SQL for the nearest readings with known views on each side of a moment, as two items of a JSON list.
 * @param {string} video
 * @param {string} moment
 */
export function neighboursSql(video, moment) {
  /** @type {(columns: string, side: string, order: string) => string} */
  const nearest = (columns, side, order) => `COALESCE((
    SELECT CAST(json_array(${columns}) AS TEXT) FROM readings r
    WHERE r.video_id = ${video} AND r.at ${side} ${moment} AND r.views IS NOT NULL ORDER BY r.at ${order} LIMIT 1), 'null')`;
  const before = nearest('r.at, r.views, r.imported, r.gone_at, r.gone_until', '<', 'DESC');
  return `${before} || ',' || ${nearest('r.at, r.views, r.imported', '>=', 'ASC')}`;
}

/** @param {number[]} columns */
const pointOf = ([at, views, imported]) => ({ at, views, imported: imported === 1 });

/**
 * Those two items, parsed.
 * @param {number[] | null} before
 * @param {number[] | null} after
 * @returns {Neighbours}
 */
export function neighboursIn(before, after) {
  return {
    before: before && Object.assign(pointOf(before), { goneAt: before[3], goneUntil: before[4] }),
    after: after && pointOf(after),
  };
}

/** One row of JSON costs far less than a row object for each moment. */
const NEIGHBOURS = `
  SELECT '[' || string_agg('[' || m.place || ',' || ${neighboursSql('m.video_id', 'm.moment')} || ']', ',') || ']' AS found
  FROM ${rowsParameter({ place: 'int', videoId: 'text', moment: 'int' })} m`;

/**
 * The nearest readings with known views on each side of each moment, in the order asked.
 * @param {Queries} db
 * @param {{ videoId: string, moment: number }[]} moments
 * @returns {Promise<Neighbours[]>}
 */
export async function loadNeighbours(db, moments) {
  /** @type {Neighbours[]} */
  const found = new Array(moments.length);
  const asked = moments.map(({ videoId, moment }, place) => [place, videoId, moment]);
  for (const chunk of chunksOf(asked, ROWS_PER_STATEMENT)) {
    /** @type {{ found: string }[]} */
    const [row] = await db.all(NEIGHBOURS, JSON.stringify(chunk));
    for (const [place, before, after] of JSON.parse(row.found))
      found[place] = neighboursIn(before, after);
  }
  return found;
}

const COUNTED = 'n.video_id = m.video_id AND n.views IS NOT NULL';
const POINTS = `
  SELECT m.place, (
    SELECT '[' || string_agg(CAST(json_array(r.at, r.views, r.imported) AS TEXT), ',') || ']' FROM readings r
    WHERE r.video_id = m.video_id AND r.at IN (
      SELECT MAX(n.at) FROM readings n WHERE ${COUNTED} AND n.at BETWEEN m.first_at AND m.last_at
      GROUP BY n.at / ${MINUTE}, n.imported
      UNION ALL SELECT MAX(n.at) FROM readings n WHERE ${COUNTED} AND n.at < m.first_at
      UNION ALL SELECT MIN(n.at) FROM readings n WHERE ${COUNTED} AND n.at > m.last_at)) AS found
  FROM ${rowsParameter({ place: 'int', videoId: 'text', firstAt: 'int', lastAt: 'int' })} m`;

/**
 * For each span, its readings with known views and the nearest on each side of it, oldest first.
 * Of YouTube's it gives at most one a minute.
 * @param {Queries} db
 * @param {{ videoId: string, from: number, to: number }[]} spans
 * @returns {Promise<Point[][]>}
 */
export async function loadPoints(db, spans) {
  const asked = spans.map(({ videoId, from, to }, place) => [place, videoId, from, to]);
  /** @type {{ place: number, found: string | null }[]} */
  const rows = await db.all(POINTS, JSON.stringify(asked));
  return rows
    .sort((a, b) => a.place - b.place)
    .map(({ found }) => {
      /** @type {number[][]} */
      const points = JSON.parse(found ?? '[]');
      return points.map(pointOf).sort((a, b) => a.at - b.at);
    });
}

/**
 * @param {Queries} db
 * @param {string} video
 * @param {{ from: number, to: number, limit: number }} range
 * @returns {Promise<Reading[]>}
 */
export function listReadings(db, video, { from, to, limit }) {
  const rest = 'WHERE t.video_id = ? AND t.at BETWEEN ? AND ? ORDER BY t.at LIMIT ?';
  return readingTable.find(db, rest, video, from, to, limit);
}

/**
 * Each video's readings, oldest first.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function loadHistories(db, ids) {
  const rest = 'WHERE t.video_id IN (SELECT m.value FROM TEXTS[?] m) ORDER BY t.video_id, t.at';
  return groupBy(await readingTable.find(db, rest, JSON.stringify(ids)), (row) => row.videoId);
}

/**
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function oldestReadingOf(db, ids) {
  /** @type {{ at: number | null }[]} */
  const [{ at }] = await db.all(
    'SELECT MIN(oldest_at) AS at FROM videos WHERE id IN (SELECT m.value FROM TEXTS[?] m)',
    JSON.stringify(ids),
  );
  return at;
}

/**
 * From when none of some videos lacks a reading that it once had: null if retention has dropped none,
 * and Infinity if it has left them none.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function undroppedSince(db, ids) {
  /** @type {{ purged: number, at: number | null }[]} */
  const [{ purged, at }] = await db.all(
    `SELECT COUNT(*) AS purged, MAX(oldest_at) AS at FROM videos
     WHERE id IN (SELECT m.value FROM TEXTS[?] m) AND purged_from IS NOT NULL`,
    JSON.stringify(ids),
  );
  return purged === 0 ? null : (at ?? Infinity);
}

/**
 * Notes on a video's last reading that the video then went, or came back.
 * @param {Queries} tx
 * @param {Video} was
 * @param {Video} is
 */
export function markAbsence(tx, was, { id, goneAt }) {
  const sql =
    'UPDATE readings SET gone_at = COALESCE(gone_at, ?), gone_until = ? WHERE video_id = ? AND at = ?';
  return tx.run(sql, goneAt, goneAt === null ? was.checkedAt : null, id, was.readAt);
}

/**
 * Removes YouTube's readings that are stamped after a time, and gives the last that remains.
 * @param {Queries} tx
 * @param {string} id
 * @param {number} time
 */
export async function dropReadingsAfter(tx, id, time) {
  await tx.run('DELETE FROM readings WHERE video_id = ? AND at > ? AND imported = 0', id, time);
  const [last] = await readingTable.find(
    tx,
    'WHERE t.video_id = ? AND t.imported = 0 ORDER BY t.at DESC LIMIT 1',
    id,
  );
  return /** @type {Reading | undefined} */ (last);
}
