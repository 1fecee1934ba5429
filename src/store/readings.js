import { addKnown } from '../campaign/totals.js';
import { chunksOf, given } from './table.js';
import { readings } from './tables.js';

/** @import { Neighbours } from '../campaign/milestones.js' */
/** @import { Counts } from '../campaign/video.js' */
/** @import { Queries } from './database.js' */

const NEIGHBOURS = `
  SELECT m.place, b.at AS b_at, b.views AS b_views, b.imported AS b_imported, b.gone_at AS b_gone,
    b.gone_until AS b_until,
    a.at AS a_at, a.views AS a_views, a.imported AS a_imported
  FROM ${given({ place: 'int', videoId: 'text', moment: 'int' })} m
  LEFT JOIN readings b ON b.video_id = m.video_id AND b.at = (SELECT n.at FROM readings n
    WHERE n.video_id = m.video_id AND n.at < m.moment AND n.views IS NOT NULL ORDER BY n.at DESC LIMIT 1)
  LEFT JOIN readings a ON a.video_id = m.video_id AND a.at = (SELECT n.at FROM readings n
    WHERE n.video_id = m.video_id AND n.at >= m.moment AND n.views IS NOT NULL ORDER BY n.at LIMIT 1)`;

/**
 * The nearest readings with known views on each side of each moment, in the order asked.
 * @type {(db: Queries, moments: { videoId: string, moment: number }[]) => Promise<Neighbours[]>}
 */
export async function loadNeighbours(db, moments) {
  /** @type {Neighbours[]} */
  const found = new Array(moments.length);
  for (const chunk of chunksOf(
    moments.map(({ videoId, moment }, place) => [place, videoId, moment]),
  )) {
    for (const row of await db.all(NEIGHBOURS, JSON.stringify(chunk))) {
      found[row.place] = {
        before:
          row.b_at === null
            ? null
            : {
                at: row.b_at,
                views: row.b_views,
                imported: row.b_imported === 1,
                goneAt: row.b_gone,
                goneUntil: row.b_until,
              },
        after:
          row.a_at === null
            ? null
            : { at: row.a_at, views: row.a_views, imported: row.a_imported === 1 },
      };
    }
  }
  return found;
}

/** A count that an imported reading leaves out is carried forward; one that YouTube hides is not. */
const carried = (/** @type {string} */ count) => `
  SUM(CASE WHEN l.imported = 1 AND l.${count} IS NULL THEN (SELECT n.${count} FROM readings n
    WHERE n.video_id = l.video_id AND n.at < l.at AND (n.imported = 0 OR n.${count} IS NOT NULL)
    ORDER BY n.at DESC LIMIT 1) ELSE l.${count} END) AS ${count}`;

const SUMS = `
  SELECT p.at, ${['views', 'likes', 'comments'].map(carried)}, COUNT(*) AS counted
  FROM ${given({ at: 'int' })} p CROSS JOIN TEXTS[?] m CROSS JOIN readings l
  WHERE l.video_id = m.value AND l.at = (SELECT n.at FROM readings n
    WHERE n.video_id = m.value AND n.at <= p.at ORDER BY n.at DESC LIMIT 1)
  GROUP BY p.at`;

/** Few enough videos that their readings stay in the page cache from one time to the next. */
const VIDEOS_PER_SUM = 50;

/**
 * The videos' summed counts at each time, each carried forward from its last reading. It costs one
 * index search per video and time, however dense the history is.
 * @type {(db: Queries, ids: string[], times: number[]) => Promise<(Counts & { at: number, counted: number })[]>}
 */
export async function sumReadings(db, ids, times) {
  const none = ids.length === 0 ? 0 : null;
  /** @type {Map<number, Counts & { at: number, counted: number }>} */
  const sums = new Map(
    times.map((at) => [at, { at, views: none, likes: none, comments: none, counted: 0 }]),
  );
  const points = JSON.stringify(times.map((at) => [at]));
  for (const chunk of chunksOf(ids.toSorted(), VIDEOS_PER_SUM)) {
    for (const row of await db.all(SUMS, points, JSON.stringify(chunk))) {
      const sum = /** @type {Counts & { counted: number }} */ (sums.get(row.at));
      sum.views = addKnown(sum.views, row.views);
      sum.likes = addKnown(sum.likes, row.likes);
      sum.comments = addKnown(sum.comments, row.comments);
      sum.counted += row.counted;
    }
  }
  return [...sums.values()];
}

/** @type {(db: Queries, video: string, from: number, to: number, limit: number) => Promise<import('./tables.js').ReadingRow[]>} */
export const listReadings = (db, video, from, to, limit) =>
  readings.find(
    db,
    'WHERE t.video_id = ? AND t.at BETWEEN ? AND ? ORDER BY t.at LIMIT ?',
    video,
    from,
    to,
    limit,
  );

/** @type {(db: Queries, ids: string[]) => Promise<number | null>} */
export const oldestReadingOf = async (db, ids) =>
  (
    await db.all(
      'SELECT MIN(oldest_at) AS at FROM videos WHERE id IN (SELECT m.value FROM TEXTS[?] m)',
      JSON.stringify(ids),
    )
  )[0].at;
