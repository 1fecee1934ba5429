import { followVideos, videoEvents } from '../collections/video-commands.js';
import { appendEvents } from '../events/event-commands.js';
import { isOnMainNetwork } from '../networks/networks.js';
import { afterListing } from '../videos/other-posts.js';
import { dropReadingsAfter, markAbsence, readingTable } from '../videos/reading-queries.js';
import { membersOf, touchHolders } from '../videos/member-queries.js';
import { loadVideos, videoTable } from '../videos/video-queries.js';
import { afterCall, statusEvents, storedVideo } from '../videos/video.js';
import {
  CLOCK_TOLERANCE,
  clockState,
  judgeReply,
  showClock,
  steadyTime,
} from '../platform/clock.js';
import { sourceState } from '../networks/source.js';

/** @import { Answer, Counts } from '../networks/network.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Video, VideoStatus } from '../videos/video.js' */
/** @import { CallTimes } from '../platform/clock.js' */

/**
 * One good reply from a network. `at` is when the call was sent, so no count is older than its time.
 * @typedef {CallTimes & { ids: string[], answers: [string, Answer][], detailed: boolean }} Answers
 */

/**
 * Notes what a reply's date says of our clock.
 * @param {Queries} tx
 * @param {CallTimes} times
 * @returns with `warning` if the clocks have just begun to disagree
 */
export async function recordTime(tx, times) {
  const { clock: before } = await clockState.read(tx, 'clock');
  const { source } = await sourceState.read(tx, 'source');
  const { clock, ...judged } = judgeReply(before, times, {
    ageMs: steadyTime() - times.steadyAt,
    isReal: source === 'youtube',
  });
  await clockState.write(tx, { clock });
  return { ...judged, warning: before?.skewMs ? null : showClock(clock).detail };
}

/**
 * Stores a reply with all that follows from it: readings, changes of status, deals and events.
 * @param {Transaction} tx
 * @param {Answers} reply
 * @returns what to tell the operator of the clock, if anything
 */
export async function recordAnswers(tx, reply) {
  const { at, detailed } = reply;
  const { readAt, current, warning } = await recordTime(tx, reply);
  const notAfter = current ? at + CLOCK_TOLERANCE : Infinity;
  const answers = new Map(reply.answers);
  const stored = await loadVideos(tx, reply.ids);
  /** @type {Map<string, Video>} */
  const updated = new Map();
  for (const [id, found] of stored) {
    const checkedAt = found.checkedAt ?? -Infinity;
    // A worker that was frozen can deliver its reply after a newer one.
    if (checkedAt > at && checkedAt <= notAfter) continue;
    const video =
      Math.max(found.readAt ?? 0, found.goneAt ?? 0, found.unpublishedAt ?? 0) > notAfter
        ? await rewind(tx, found, at)
        : found;
    stored.set(id, video);
    const after = isOnMainNetwork(id) ? afterCall : afterListing;
    updated.set(id, after(video, answers.get(id), { at, readAt, detailed }));
  }
  const readings = [...updated.values()].flatMap((video) => {
    const counts = countsRead(video, answers.get(video.id), readAt);
    return counts ? { videoId: video.id, at: readAt, ...counts, imported: 0 } : [];
  });
  await videoTable.put(tx, [...updated.values()]);
  await readingTable.put(tx, readings);

  /** @type {(id: string) => [VideoStatus, Video]} */
  const changeOf = (id) => [storedVideo(stored, id).status, storedVideo(updated, id)];
  for (const [id, is] of updated) {
    const was = storedVideo(stored, id);
    if (is.goneAt !== was.goneAt) await markAbsence(tx, was, is);
  }
  const ids = [...updated.keys()];
  const changed = ids.filter(
    (id) => statusEvents(changeOf(id)[0], changeOf(id)[1].status).length > 0,
  );
  if (changed.length > 0)
    await appendEvents(tx, videoEvents(await membersOf(tx, changed), changeOf, readAt));
  const firstRead = ids.filter((id) => changeOf(id)[0] === 'pending');
  await followVideos(
    tx,
    updated,
    { by: 'service', now: readAt, cause: 'reading' },
    { notAfter, firstRead, answers },
  );
  await touchHolders(tx, 'read', ids);
  return warning;
}

/**
 * The counts that a reply adds to a video's history, if any. Those of the main network were
 * screened as they became its present ones, while another post may keep views that were entered.
 * @type {(video: Video, answer: Answer | undefined, readAt: number) => Counts | null | undefined}
 */
function countsRead(video, answer, readAt) {
  const { id, views, likes, comments } = video;
  if (!isOnMainNetwork(id)) return answer?.counts;
  return video.readAt === readAt && video.goneAt === null ? { views, likes, comments } : null;
}

/**
 * A video without what was stamped by a clock that ran ahead. Those readings' true times are
 * unknown, and each would pass for the count at a deadline once its stamp came round.
 * @type {(tx: Queries, video: Video, now: number) => Promise<Video>}
 */
async function rewind(tx, video, now) {
  const {
    at = null,
    views = null,
    likes = null,
    comments = null,
  } = (await dropReadingsAfter(tx, video.id, now)) ?? {};
  const [goneAt, publicAt, unpublishedAt] = [video.goneAt, video.publicAt, video.unpublishedAt].map(
    (time) => time && Math.min(time, now),
  );
  const oldestAt = Number(video.oldestAt) > now ? null : video.oldestAt;
  return {
    ...video,
    readAt: at,
    views,
    likes,
    comments,
    goneAt,
    publicAt,
    unpublishedAt,
    oldestAt,
  };
}
