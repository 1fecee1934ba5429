// What follows for videos when they join or leave collections.
import { appendEvents } from '../events/event-commands.js';
import { addMembers, removeMembers } from '../videos/member-queries.js';
import { storedVideo } from '../videos/video.js';
import { readIfWanted, videoEvents } from './video-commands.js';

/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { KeyedMember } from '../videos/member-queries.js' */

/**
 * A collection is told at once of a video that is known to be unavailable or unlisted.
 * @param {Transaction} tx
 * @param {KeyedMember[]} members
 * @param {number} now
 */
export async function joinCollections(tx, members, now) {
  const unusual = await addMembers(tx, members, now);
  const news = members.filter(({ videoId }) => unusual.has(videoId));
  await appendEvents(
    tx,
    videoEvents(news, (id) => ['pending', storedVideo(unusual, id)], now),
  );
}

/**
 * Call it after their deals are saved: a video with an open window is still read.
 * @param {Transaction} tx
 * @param {KeyedMember[]} members
 * @param {number} now
 */
export async function leaveCollections(tx, members, now) {
  await removeMembers(tx, members);
  await readIfWanted(
    tx,
    members.map(({ videoId }) => videoId),
    now,
  );
}
