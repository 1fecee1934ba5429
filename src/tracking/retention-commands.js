import { windowsOfVideos } from '../deals/deal-queries.js';
import { groupBy } from '../platform/lists.js';
import { DAY } from '../platform/time.js';
import { loadHistories, readingTable } from '../videos/reading-queries.js';
import { heldVideos, touchHolders } from '../videos/member-queries.js';
import { videoTable } from '../videos/video-queries.js';
import { confirmedNow } from '../platform/clock.js';
import { dueForTidying, retentionDays } from './retention-queries.js';
import { tidied } from './retention.js';
import { followChannelTitles } from './titles/title-commands.js';

/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Video } from '../videos/video.js' */

/**
 * One small step of thinning history and purging what has passed retention.
 * @param {Transaction} tx
 * @param {{ now: number }} args
 */
export async function tidy(tx, { now }) {
  const retentionMs = (await retentionDays(tx)) * DAY;
  const due = await dueForTidying(tx, now);
  const confirmed = await confirmedNow(tx, now);
  const ids = due.map((video) => video.id);
  const histories = await loadHistories(tx, ids);
  const windows = groupBy(await windowsOfVideos(tx, ids), (row) => row.videoId);
  const held = await heldVideos(tx, ids);

  const results = due.map((video) => {
    const history = histories.get(video.id) ?? [];
    const own = windows.get(video.id) ?? [];
    const deadlines = own
      .flatMap((row) => [row, ...(row.earlier ?? [])])
      .map((row) => row.deadline);
    return tidied(video, { history, deadlines, isHeld: held.has(video.id) }, retentionMs, {
      now,
      confirmed,
    });
  });
  const videos = results.map(({ video }) => video);
  const dropped = results.flatMap(({ video, dropped }) =>
    dropped.map((at) => ({ videoId: video.id, at })),
  );
  /**
   * One that no collection holds is kept only for its history.
   * @param {Video} video
   */
  const isForgotten = ({ id, oldestAt }) => !held.has(id) && oldestAt === null;
  const kept = videos.filter((video) => !isForgotten(video));
  await readingTable.remove(tx, dropped);
  await videoTable.put(tx, kept);
  await videoTable.remove(tx, videos.filter(isForgotten));

  const untitled = videos.filter((video, index) => video.channelTitle !== due[index].channelTitle);
  await followChannelTitles(tx, untitled, now);

  const emptied = ids.filter(
    (_, index) =>
      videos[index].readAt !== due[index].readAt || videos[index].title !== due[index].title,
  );
  if (emptied.length > 0) await touchHolders(tx, 'read', emptied);
}
