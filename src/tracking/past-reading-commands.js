import { saveMapping } from '../collections/mapping-queries.js';
import { placesAmongDeals } from '../collections/membership-queries.js';
import { followVideos } from '../collections/video-commands.js';
import { windowsOfVideos } from '../deals/deal-queries.js';
import { amountChanges, guardDeals } from '../deals/guards.js';
import { appendTrail } from '../events/trail-queries.js';
import { isOnMainNetwork, networkOf } from '../networks/networks.js';
import { timeInWords } from '../platform/in-words.js';
import { changedFields, groupBy } from '../platform/lists.js';
import { MAX_ERRORS, Problem } from '../platform/problems.js';
import { iso } from '../platform/time.js';
import {
  countingReadingsOf,
  importedReadingsIn,
  readingsOfImport,
} from '../videos/import-queries.js';
import { afterEntries } from '../videos/other-posts.js';
import { readingTable } from '../videos/reading-queries.js';
import { heldVideos, touchHolders } from '../videos/member-queries.js';
import { loadVideos, videoTable } from '../videos/video-queries.js';
import { storedVideo } from '../videos/video.js';
import { askOfEarlier, screenReadings, spansOf } from './past-readings.js';
import { markUntidy, retentionDays } from './retention-queries.js';

/** @import { Author } from '../access/access.js' */
/** @import { NewMapping } from '../collections/mapping-queries.js' */
/** @import { Consent } from '../deals/guards.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Reading } from '../videos/reading-queries.js' */
/** @import { Video } from '../videos/video.js' */
/** @import { PastReadings } from './past-readings.js' */

/** @typedef {Author & Consent & { dryRun?: boolean }} Correction */

/**
 * `input` is PastReadings as JSON. The list that is `skipped` can be as long, so it is JSON too.
 * @param {Transaction} tx
 * @param {Correction & { input: string, earlier?: 'replace' | 'keep', mapping?: NewMapping }} args
 */
async function importReadings(tx, { input, earlier, mapping, ...correction }) {
  /** @type {PastReadings} */
  const { readings, skipped: unread = [] } = JSON.parse(input);
  for (const reading of readings) reading.at ??= correction.now;
  const keys = readings.map(({ video, at }) => ({ videoId: video, at }));
  const ids = [...new Set(keys.map((key) => key.videoId))];
  const stored = await readingTable.get(tx, keys);
  const { rows, replaced, skipped } = screenReadings(readings, {
    held: await heldVideos(tx, ids),
    stored,
    windows: groupBy(await windowsOfVideos(tx, ids), ({ videoId }) => videoId),
    days: await retentionDays(tx),
    author: correction,
  });
  const moments = new Set(rows.map(({ videoId, at }) => `${videoId} ${at}`));
  const gaining = new Set(rows.map(({ videoId }) => videoId));
  const series = readings.filter(({ video, at }) => gaining.has(video) && at <= correction.now);
  const spans = earlier === 'keep' ? [] : spansOf(series, earlier === 'replace');
  const inSpans = await importedReadingsIn(tx, spans);
  const outdated = inSpans.filter(({ videoId, at }) => !moments.has(`${videoId} ${at}`));
  if (outdated.length > 0 && !earlier) throw askOfEarlier(outdated);

  if (mapping) await saveMapping(tx, mapping, correction);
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
      `Video ${video} has no imported reading at ${iso(at)}. GET /videos/${video}/history lists them; ${networkOf(video).label}'s own cannot be removed.`,
    );
  }
  const importedAt = Number(named.importedAt);
  if ((expectedImport ?? importedAt) !== importedAt) {
    throw new Problem(
      'precondition_failed',
      `The reading of ${video} on ${timeInWords(at)} has been replaced by the import of ${timeInWords(importedAt)}, so nothing was removed. Look at the imports again.`,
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
  await countEntries(tx, videos, now);
  const moves = await followVideos(tx, videos, { ...author, cause: 'import' }, { corrected });
  guardDeals({ moves }, consent);
  await touchHolders(tx, 'edited', ids);
  return amountChanges(moves);
}

/**
 * Off the main network, a post's latest count is its present one, whoever gave it.
 * @param {Transaction} tx
 * @param {Map<string, Video>} videos are changed
 * @param {number} now
 */
async function countEntries(tx, videos, now) {
  const ids = [...videos.keys()].filter((id) => !isOnMainNetwork(id));
  if (ids.length === 0) return;
  const readings = await countingReadingsOf(tx, ids);
  const counted = ids.map((id) =>
    afterEntries(storedVideo(videos, id), readings.get(id) ?? [], now),
  );
  await videoTable.put(tx, counted);
  for (const video of counted) videos.set(video.id, video);
}

export const pastReadingCommands = { importReadings, removeReadings };
