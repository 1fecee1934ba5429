import { reviewDealsOf } from '../deals/windows/review-commands.js';
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { chunksOf } from '../platform/lists.js';
import { touchHolders } from '../videos/member-queries.js';
import { statusEvents } from '../videos/video.js';
import { updateWanted } from './membership-queries.js';

/** @import { Occasion } from '../deals/settlement.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Member } from '../videos/member-queries.js' */
/** @import { Video, VideoStatus } from '../videos/video.js' */

/**
 * Stores all that follows for collections from new facts about videos: their deals, and whether
 * each video is still to be read.
 * @param {Transaction} tx
 * @param {Map<string, Video>} videos as they now are, and already saved
 * @param {Occasion} occasion
 * @param {Parameters<typeof reviewDealsOf>[3] & { firstRead?: string[] }} [news]
 * @returns how their deals have moved
 */
export async function followVideos(tx, videos, occasion, news = {}) {
  const { moves, turned } = await reviewDealsOf(tx, videos, occasion, news);
  await readIfWanted(tx, [...turned, ...(news.firstRead ?? [])], occasion.now);
  return moves;
}

/**
 * Stops or starts the reading of videos whose collections or windows have changed.
 * @param {Transaction} tx
 * @param {string[]} ids
 * @param {number} now
 */
export async function readIfWanted(tx, ids, now) {
  for (const chunk of chunksOf([...new Set(ids)], ROWS_PER_STATEMENT)) {
    const changed = await updateWanted(tx, chunk, now);
    if (changed.length > 0) await touchHolders(tx, 'read', changed);
  }
}

/**
 * The events for collections that last knew a video by another status.
 * @param {Member[]} members
 * @param {(id: string) => [was: VideoStatus, is: Video]} changeOf
 * @param {number} at
 */
export function videoEvents(members, changeOf, at) {
  return members.flatMap(({ collectionId, videoId: video }) => {
    const [was, { title, status, views }] = changeOf(video);
    const data = { title, status, views };
    return statusEvents(was, status).map((type) => ({
      collectionId,
      type,
      at,
      video,
      deal: null,
      data,
    }));
  });
}
