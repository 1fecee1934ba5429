import { groupBy } from '../campaign/group-by.js';
import { DAY, iso } from '../campaign/time.js';
import { Problem } from '../problems.js';
import { reviewDealsOf } from './review-deals.js';
import { retentionDays } from './state.js';
import { readings } from './tables.js';
import { loadVideos, touchHolders } from './videos.js';

/** @import { Counts } from '../campaign/video.js' */
/** @import { Transaction } from './commit.js' */

/** @typedef {Counts & { video: string, at: number, row?: number, pointer?: string }} PastReading */

/**
 * @typedef {object} PastReadings
 * @property {PastReading[]} readings
 * @property {{ columns: unknown, skipped: object[] }} [report] how a sheet was read
 */

/**
 * @param {Transaction} tx
 * @param {{ input: string, dryRun?: boolean, now: number }} args `input` is PastReadings as JSON
 * @returns {Promise<string>} the reply, as JSON
 */
export async function importReadings(tx, { input, dryRun, now }) {
  const { readings: list, report } = /** @type {PastReadings} */ (JSON.parse(input));
  const days = await retentionDays(tx);
  const videos = await loadVideos(
    tx,
    list.map((reading) => reading.video),
  );
  /** @type {(video: string, at: number) => string} */
  const keyOf = (video, at) => `${video} ${at}`;
  const last = new Map(list.map((reading) => [keyOf(reading.video, reading.at), reading]));
  const found = await readings.get(
    tx,
    [...last.values()].map(({ video, at }) => ({ videoId: video, at })),
  );
  const existing = new Map(found.map((row) => [keyOf(row.videoId, row.at), row]));

  /** @type {(reading: PastReading) => [code: string, reason: string] | undefined} */
  function obstacleTo(reading) {
    const key = keyOf(reading.video, reading.at);
    if (videos.get(reading.video)?.leftAt !== null)
      return ['untracked', 'no collection holds this video; add it first'];
    if (reading.at > now) return ['future', 'its time is in the future'];
    if (reading.at < now - days * DAY)
      return [
        'too_old',
        `it is older than the ${days} days that readings are kept (RETENTION_DAYS)`,
      ];
    if (existing.get(key)?.imported === 0)
      return ['from_youtube', 'a reading from YouTube has this very time'];
    if (last.get(key) !== reading)
      return ['duplicate', 'a later entry has the same video and time'];
  }

  const skipped = [...(report?.skipped ?? [])];
  const rows = [];
  for (const reading of list) {
    const { video, at, views, likes, comments, row, pointer } = reading;
    const [code, reason] = obstacleTo(reading) ?? [];
    if (code) skipped.push({ row, pointer, video, at: iso(at), code, reason });
    else rows.push({ videoId: video, at, views, likes, comments, imported: 1 });
  }
  if (!dryRun) {
    await readings.put(tx, rows);
    await afterCorrection(tx, rows, now);
  }
  const replaced = rows.filter((row) => existing.has(keyOf(row.videoId, row.at))).length;
  return JSON.stringify({ imported: rows.length, replaced, skipped, columns: report?.columns });
}

/** @type {(tx: Transaction, args: { video: string, at: number, now: number }) => Promise<void>} */
export async function removeReading(tx, { video, at, now }) {
  if (
    (await tx.run(
      'DELETE FROM readings WHERE video_id = ? AND at = ? AND imported = 1',
      video,
      at,
    )) === 0
  ) {
    throw new Problem(
      'reading_not_found',
      `Video ${video} has no imported reading at ${iso(at)}. GET /videos/${video}/history lists them; YouTube's own cannot be removed.`,
    );
  }
  await afterCorrection(tx, [{ videoId: video, at }], now);
}

/** @type {(tx: Transaction, rows: { videoId: string, at: number }[], now: number) => Promise<void>} */
async function afterCorrection(tx, rows, now) {
  const byVideo = groupBy(rows, (row) => row.videoId);
  const ids = [...byVideo.keys()];
  await tx.run(
    `UPDATE videos SET tidy_at = ?, oldest_at = (SELECT MIN(at) FROM readings WHERE video_id = videos.id)
     WHERE id IN (SELECT m.value FROM TEXTS[?] m)`,
    now,
    JSON.stringify(ids),
  );
  const corrected = new Map(
    [...byVideo].map(([id, some]) => [id, new Set(some.map((row) => row.at))]),
  );
  await reviewDealsOf(tx, await loadVideos(tx, ids), now, corrected);
  await touchHolders(tx, 'edited', ids);
}
