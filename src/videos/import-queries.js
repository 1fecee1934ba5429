// The readings that were imported, by video and import.
import { ROWS_PER_STATEMENT, rowsParameter } from '../platform/db/table.js';
import { chunksOf, groupBy } from '../platform/lists.js';
import { readingTable } from './reading-queries.js';

/** @import { Queries } from '../platform/db/database.js' */

/**
 * One video's part of one import.
 * @typedef {{ videoId: string, importedAt: number, count: number, firstAt: number, lastAt: number }} Import
 */

/**
 * The imported readings within some spans of time.
 * @param {Queries} db
 * @param {{ videoId: string, from: number, to: number }[]} spans
 */
export async function importedReadingsIn(db, spans) {
  const rest = `JOIN ${rowsParameter({ videoId: 'text', firstAt: 'int', lastAt: 'int' })} s
    ON t.video_id = s.video_id AND t.at BETWEEN s.first_at AND s.last_at WHERE t.imported = 1 ORDER BY t.video_id, t.at`;
  const found = [];
  for (const chunk of chunksOf(spans, ROWS_PER_STATEMENT)) {
    const rows = chunk.map(({ videoId, from, to }) => [videoId, from, to]);
    found.push(await readingTable.find(db, rest, JSON.stringify(rows)));
  }
  return found.flat();
}

/**
 * All the readings that the present counts of some posts rest on, oldest first: the entered ones, the
 * network's latest, and its latest with views.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function countingReadingsOf(db, ids) {
  const latest = 'SELECT MAX(n.at) FROM readings n WHERE n.video_id = m.value AND n.imported = 0';
  const rest = `JOIN TEXTS[?] m ON t.video_id = m.value WHERE t.at IN (
      SELECT n.at FROM readings n WHERE n.video_id = m.value AND n.imported_at IS NOT NULL
      UNION ALL ${latest} UNION ALL ${latest} AND n.views IS NOT NULL) ORDER BY t.video_id, t.at`;
  return groupBy(await readingTable.find(db, rest, JSON.stringify(ids)), (row) => row.videoId);
}

/**
 * The entered counts of views at or after each moment, oldest first, by the moment as it was given.
 * @param {Queries} db
 * @param {{ videoId: string, moment: number }[]} moments
 */
export async function enteredFrom(db, moments) {
  const spans = moments.map(({ videoId, moment }) => ({
    videoId,
    from: moment,
    to: Number.MAX_SAFE_INTEGER,
  }));
  const byVideo = groupBy(await importedReadingsIn(db, spans), (row) => row.videoId);
  return new Map(
    moments.map((asked) => [
      asked,
      byVideo.get(asked.videoId)?.filter(({ at, views }) => at >= asked.moment && views !== null) ??
        [],
    ]),
  );
}

/**
 * What is left of one import of a video's readings, oldest first.
 * @param {Queries} db
 * @param {Pick<Import, 'videoId' | 'importedAt'>} which
 * @param {number} [limit]
 */
export function readingsOfImport(db, { videoId, importedAt }, limit = Number.MAX_SAFE_INTEGER) {
  const rest = 'WHERE t.video_id = ? AND t.imported_at = ? ORDER BY t.at LIMIT ?';
  return readingTable.find(db, rest, videoId, importedAt, limit);
}

/**
 * The imports for a collection's videos, the latest first.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {{ offset: number, limit: number }} page
 * @returns {Promise<(Import & { total: number })[]>}
 */
export function listImports(db, collectionId, { offset, limit }) {
  return db.all(
    `SELECT r.video_id AS "videoId", r.imported_at AS "importedAt", COUNT(*) AS count,
       MIN(r.at) AS "firstAt", MAX(r.at) AS "lastAt", COUNT(*) OVER () AS total
     FROM TEXTS[(SELECT videos FROM collections WHERE id = ?)] m CROSS JOIN readings r INDEXED BY readings_imported
     WHERE r.video_id = m.value AND r.imported_at IS NOT NULL
     GROUP BY r.video_id, r.imported_at ORDER BY r.imported_at DESC, r.video_id LIMIT ? OFFSET ?`,
    collectionId,
    limit,
    offset,
  );
}
