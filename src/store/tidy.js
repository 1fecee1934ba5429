import { groupBy } from '../campaign/group-by.js';
import { thinnedOut } from '../campaign/history.js';
import { milestonesOf } from '../campaign/milestones.js';
import { DAY, HOUR } from '../campaign/time.js';
import { retentionDays, writeState } from './state.js';
import { readings, videos, windows } from './tables.js';
import { touchHolders } from './videos.js';

/** @import { Video } from '../campaign/video.js' */
/** @import { Transaction } from './commit.js' */
/** @import { Queries } from './database.js' */

/** Few enough that the writes queued behind one step wait only milliseconds. */
const VIDEOS_PER_STEP = 20;
const OF_THESE = 'WHERE t.video_id IN (SELECT m.value FROM TEXTS[?] m)';

/** @type {(db: Queries, now: number) => Promise<boolean>} */
export const needsTidying = async (db, now) =>
  (await db.all('SELECT 1 FROM videos WHERE tidy_at <= ? LIMIT 1', now)).length > 0;

/**
 * One small step of thinning history and purging what has passed retention.
 * @type {(tx: Transaction, args: { now: number }) => Promise<void>}
 */
export async function tidy(tx, { now }) {
  const retention = (await retentionDays(tx)) * DAY;
  const floor = now - retention;
  const due = await videos.find(
    tx,
    `WHERE t.tidy_at <= ? ORDER BY t.tidy_at LIMIT ${VIDEOS_PER_STEP}`,
    now,
  );
  const ids = JSON.stringify(due.map((video) => video.id));
  const histories = groupBy(
    await readings.find(tx, `${OF_THESE} ORDER BY t.video_id, t.at`, ids),
    (row) => row.videoId,
  );
  const deadlines = groupBy(await windows.find(tx, OF_THESE, ids), (row) => row.videoId);

  const dropped = [];
  /** @type {Record<'kept' | 'forgotten', Video[]>} */
  const { kept, forgotten } = { kept: [], forgotten: [] };
  const emptied = [];
  for (const video of due) {
    const history = histories.get(video.id) ?? [];
    const purged = history.filter((reading) => reading.at < floor);
    const retained = history.slice(purged.length);
    const moments = [
      ...milestonesOf(video.startedAt),
      ...(deadlines.get(video.id) ?? []).flatMap((row) => row.deadline ?? []),
    ];
    const times = [...purged.map((reading) => reading.at), ...thinnedOut(retained, moments, now)];
    dropped.push(times.map((at) => ({ videoId: video.id, at })));

    const oldestAt = retained[0]?.at ?? null;
    const next = {
      ...video,
      oldestAt,
      purgedFrom: video.purgedFrom ?? purged[0]?.at ?? null,
      tidyAt: Math.max(now + HOUR, Math.min(now + DAY, (oldestAt ?? now) + retention + 1)),
    };
    if ((video.readAt ?? Infinity) < floor) {
      Object.assign(next, { readAt: null, views: null, likes: null, comments: null });
      emptied.push(video.id);
    }
    const describedAt = video.goneAt ?? (video.detailedAt || video.checkedAt);
    if (
      (describedAt ?? Infinity) < floor ||
      (video.goneAt !== null && video.readAt !== next.readAt)
    ) {
      Object.assign(next, { title: null, channelId: null, channelTitle: null });
    }
    (video.leftAt !== null && oldestAt === null ? forgotten : kept).push(next);
  }

  await readings.remove(tx, dropped.flat());
  await videos.put(tx, kept);
  await videos.remove(tx, forgotten);
  if (emptied.length > 0) await touchHolders(tx, 'read', emptied);
}

/** @type {(db: Queries, floor: number) => Promise<{ readings: number, videos: number }>} */
export const countOlderThan = async (db, floor) =>
  (
    await db.all(
      'SELECT COUNT(*) AS readings, COUNT(DISTINCT video_id) AS videos FROM readings WHERE at < ?',
      floor,
    )
  )[0];

/** @type {(tx: Queries, days: number) => Promise<void>} */
export async function setRetention(tx, days) {
  await writeState(tx, { retentionDays: days });
  await tx.run(
    'UPDATE videos SET tidy_at = oldest_at + ? WHERE oldest_at + ? < tidy_at',
    days * DAY,
    days * DAY,
  );
}
