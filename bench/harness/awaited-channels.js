import { chunksOf } from '../../src/platform/lists.js';
import { HOUR, SECOND, floorTo } from '../../src/platform/time.js';
import { videoIds } from './campaign.js';

/** @import { Control } from '../../mock-youtube/control.js' */
/** @import { Editor } from '../../src/collections/editor.js' */
/** @import { Queries } from '../../src/platform/db/database.js' */

/**
 * The fractions of an irrational number's multiples are spread evenly, and keep no beat.
 * @param {number} index
 * @param {number} root
 */
export function scattered(index, root) {
  return ((index + 1) * Math.sqrt(root)) % 1;
}

/**
 * Books a deal for each of some new channels, and schedules as many uploads on them. Each deal
 * awaits more videos than it will get, so that every channel is watched all day.
 * @param {Editor} editor
 * @param {Control} youtube
 * @param {{ channels: number, start: number, end: number }} day
 * @returns {Promise<Map<string, number>>} when each upload is published
 */
export async function bookChannels(editor, youtube, { channels, start, end }) {
  /** @param {number} index */
  const idOf = (index) => `UCbench${String(index).padStart(17, '0')}`;
  const deals = Array.from({ length: channels }, (_, index) => {
    const [id, channel] = [`d${index}`, `@bench${index}`];
    youtube.setChannel(idOf(index), { handle: channel });
    const mustContain = [`https://shop.example/${id}`];
    return { id, fee: 1000, expectedVideos: 10, videos: [], channel, mustContain };
  });
  for (const [index, some] of chunksOf(deals, 50).entries())
    await editor.put(
      { id: `watch${index}`, by: 'local', now: start },
      Buffer.from(JSON.stringify({ deals: some })),
    );

  const uploads = videoIds('u', 0, channels).map((video, index) => {
    const owner = Math.floor(scattered(index * index, 3) * channels);
    const publishedAt = floorTo(start + scattered(index, 2) * (end - start - HOUR), SECOND);
    const description = `Thanks to ${deals[owner].mustContain}`;
    youtube.publish(idOf(owner), video, { publishedAt, description });
    return /** @type {const} */ ([video, publishedAt]);
  });
  return new Map(uploads);
}

/**
 * How long each upload took to join its deal, in ms.
 * @param {Queries} db
 * @param {Map<string, number>} uploads
 */
export async function waitsFor(db, uploads) {
  /** @type {{ video: string, at: number }[]} */
  const events = await db.all("SELECT video, at FROM events WHERE type = 'deal.live'");
  const found = new Map(events.map(({ video, at }) => [video, at]));
  return [...uploads].map(([video, publishedAt]) => (found.get(video) ?? Infinity) - publishedAt);
}
