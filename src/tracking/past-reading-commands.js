import { placesAmongDeals } from '../collections/membership-queries.js';
import { followVideos } from '../collections/video-commands.js';
import { windowsOfVideos } from '../deals/deal-queries.js';
import { amountChanges, guardDeals } from '../deals/guards.js';
import { appendTrail } from '../events/trail-queries.js';
import { changedFields, groupBy } from '../platform/lists.js';
import { MAX_ERRORS, Problem } from '../platform/problems.js';
import { iso } from '../platform/time.js';
import { importedReadingsIn, readingsOfImport } from '../videos/import-queries.js';
import { readingTable } from '../videos/reading-queries.js';
import { heldVideos, touchHolders } from '../videos/member-queries.js';
import { loadVideos } from '../videos/video-queries.js';
import { askOfEarlier, screenReadings, spansOf } from './past-readings.js';
import { markUntidy, retentionDays } from './retention-queries.js';

/** @import { Author } from '../access/access.js' */
/** @import { Consent } from '../deals/guards.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Reading } from '../videos/reading-queries.js' */
/** @import { PastReadings } from './past-readings.js' */

/** @typedef {Author & Consent & { dryRun?: boolean }} Correction */

/**
 * `input` is PastReadings as JSON. The list that is `skipped` can be as long, so it is JSON too.
 * @param {Transaction} tx
 * @param {Correction & { input: string, earlier?: 'replace' | 'keep' }} args
 */
async function importReadings(tx, { input, earlier, ...correction }) {
  /** @type {PastReadings} */
  const { readings, skipped: unread = [] } = JSON.parse(input);
  const keys = readings.map(({ video, at }) => ({ videoId: video, at }));
  const ids = [...new Set(keys.map((key) => key.videoId))];
  const stored = await readingTable.get(tx, keys);
  const { rows, replaced, skipped } = screenReadings(readings, {
    held: await heldVideos(tx, ids),
    stored,
    windows: groupBy(await windowsOfVideos(tx, ids), ({ videoId }) => videoId),
    days: await retentionDays(tx),
    now: correction.now,
  });
  const moments = new Set(rows.map(({ videoId, at }) => `${videoId} ${at}`));
  const gaining = new Set(rows.map(({ videoId }) => videoId));
  const series = readings.filter(({ video, at }) => gaining.has(video) && at <= correction.now);
  const spans = earlier === 'keep' ? [] : spansOf(series, earlier === 'replace');
  const inSpans = await importedReadingsIn(tx, spans);
  const outdated = inSpans.filter(({ videoId, at }) => !moments.has(`${videoId} ${at}`));
  if (outdated.length > 0 && !earlier) throw askOfEarlier(outdated);

  await readingTable.remove(tx, outdated);
  await readingTable.put(tx, rows);
  const counts = { before: [...stored, ...outdated], after: rows };
  const changes = await afterCorrection(tx, [...rows, ...outdated], counts, correction);
  return {
    imported: rows.length,
    replaced: replaced + outdated.length,
    dealsChanged: changes.length,
    changes: changes.slice(0, MAX_ERRORS),
    skipped: JSON.stringify([...unread, ...skipped]),
  };
}

/**
 * Removes one imported reading of a video, or all that one import gave it.
 * @param {Transaction} tx
 * @param {Correction & { video: string, at: number, wholeImport?: boolean, expectedImport?: number }} args
 */
async function removeReadings(tx, { video, at, wholeImport, expectedImport, ...correction }) {
  const [named] = await readingTable.get(tx, [{ videoId: video, at }]);
  if (!named?.imported) {
    throw new Problem(
      'reading_not_found',
      `Video ${video} has no imported reading at ${iso(at)}. GET /videos/${video}/history lists them; YouTube's own cannot be removed.`,
    );
  }
  const importedAt = Number(named.importedAt);
  if ((expectedImport ?? importedAt) !== importedAt) {
    throw new Problem(
      'precondition_failed',
      `The reading of ${video} at ${iso(at)} has been replaced by the import of ${iso(importedAt)}, so nothing was removed. Look at the imports again.`,
    );
  }
  const found = wholeImport ? await readingsOfImport(tx, { videoId: video, importedAt }) : [named];
  await readingTable.remove(tx, found);
  await afterCorrection(tx, found, { before: found, after: [] }, correction);
}

/**
 * @param {Transaction} tx
 * @param {Reading[]} readings that were imported or removed
 * @param {{ before: Reading[], after: Reading[] }} counts at those times
 * @param {Correction} correction
 * @returns how deals' amounts have changed
 */
async function afterCorrection(tx, readings, counts, { by, now, ...consent }) {
  const author = { by, now };
  const byVideo = groupBy(readings, (row) => row.videoId);
  const ids = [...byVideo.keys()];
  await markUntidy(tx, ids, author.now);
  const corrected = new Map(
    [...byVideo].map(([id, some]) => [id, new Set(some.map((row) => row.at))]),
  );

  const before = groupBy(counts.before, (row) => row.videoId);
  const after = groupBy(counts.after, (row) => row.videoId);
  /** @type {(some: Reading[] | undefined) => object} */
  const byTime = (some = []) =>
    Object.fromEntries(
      some
        .filter(({ videoId, at }) => corrected.get(videoId)?.has(at))
        .map(({ videoId, at, views, likes, comments }) => [
          `${videoId} ${iso(at)}`,
          { views, likes, comments },
        ]),
    );
  /** @type {TrailEntry['action']} */
  const action = counts.after.length > 0 ? 'readings.imported' : 'readings.removed';
  const entries = (await placesAmongDeals(tx, ids)).map(({ videoId, ...place }) => ({
    ...place,
    action,
    changes: changedFields(byTime(before.get(videoId)), byTime(after.get(videoId))),
  }));
  await appendTrail(
    tx,
    author,
    entries.filter(({ changes }) => Object.keys(changes).length > 0),
  );

  const videos = await loadVideos(tx, ids);
  const moves = await followVideos(tx, videos, { ...author, cause: 'import' }, { corrected });
  guardDeals({ moves }, consent);
  await touchHolders(tx, 'edited', ids);
  return amountChanges(moves);
}

export const pastReadingCommands = { importReadings, removeReadings };
