import { afterCall, statusEvents } from '../campaign/video.js';
import { appendEvents } from './events.js';
import { reviewDealsOf } from './review-deals.js';
import { readings, videos } from './tables.js';
import { held, loadVideos, membersOf, touchHolders } from './videos.js';

/** @import { Answer } from '../campaign/video.js' */
/** @import { Transaction } from './commit.js' */

/**
 * One good reply from YouTube. `at` is when the call was sent, so no count is older than its time.
 * @typedef {{ ids: string[], answers: [string, Answer][], at: number, detailed: boolean }} Reply
 */

/**
 * Stores a reply with all that follows from it: readings, changes of status, deals and events.
 * @type {(tx: Transaction, reply: Reply) => Promise<void>}
 */
export async function recordAnswers(tx, reply) {
  const { at } = reply;
  const answers = new Map(reply.answers);
  const stored = await loadVideos(tx, reply.ids);
  // A worker that was frozen can deliver its reply after a newer one.
  const updated = [...stored.values()]
    .filter((video) => (video.checkedAt ?? -Infinity) <= at)
    .map((video) => afterCall(video, answers.get(video.id), reply));
  const current = new Map(updated.map((video) => [video.id, video]));

  await videos.put(tx, updated);
  await readings.put(
    tx,
    updated
      .filter((video) => video.readAt === at)
      .map(({ id, views, likes, comments }) => ({
        videoId: id,
        at,
        views,
        likes,
        comments,
        imported: 0,
      })),
  );

  const changed = updated.filter(
    (video) => statusEvents(held(stored, video.id).status, video.status).length > 0,
  );
  for (const { id, goneAt } of changed) {
    const was = held(stored, id);
    if (goneAt === was.goneAt) continue;
    await tx.run(
      'UPDATE readings SET gone_at = COALESCE(gone_at, ?), gone_until = ? WHERE video_id = ? AND at = ?',
      goneAt,
      goneAt === null ? was.checkedAt : null,
      id,
      was.readAt,
    );
  }
  const holders =
    changed.length === 0
      ? []
      : await membersOf(
          tx,
          changed.map((video) => video.id),
        );
  await appendEvents(
    tx,
    holders.flatMap(({ collectionId, videoId }) => {
      const { title, status, views } = held(current, videoId);
      const data = { title, status, views };
      return statusEvents(held(stored, videoId).status, status).map((type) => ({
        collectionId,
        type,
        at,
        video: videoId,
        deal: null,
        data,
      }));
    }),
  );

  await reviewDealsOf(tx, current, at);
  await touchHolders(tx, 'read', [...current.keys()]);
}
