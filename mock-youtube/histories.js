// Channels that come into being when they are first asked for, with months of uploads behind them.
import { createHash } from 'node:crypto';
import { CHANNEL_ID, describeVideo, draw, hash } from './catalogue.js';

/** @import { Overrides } from './catalogue.js' */
/** @import { World } from './world.js' */

const DAY = 86_400_000;
const UPLOADS = 45;
const ID_PREFIX = 'UCsample';

/** Asking for channels invents no more once this many videos are stored. */
const MOST_VIDEOS = 200_000;

/** @param {string} text */
const digest = (text) => createHash('sha256').update(text).digest('hex');

/**
 * Of every nine uploads, five are videos, three are Shorts and one is a stream.
 * @param {number} place
 * @param {{ publishedAt: number, finalViews: number }} usual
 * @returns {Overrides}
 */
function inItsFormat(place, { publishedAt, finalViews }) {
  if (place % 3 === 1)
    return { seconds: 20 + place, shape: 'upright', finalViews: Math.round(1.8 * finalViews) };
  if (place % 9 === 5)
    return { seconds: 7200, actualStartTime: publishedAt, finalViews: Math.round(finalViews / 3) };
  return { seconds: 480 + 17 * place, finalViews };
}

/**
 * Its uploads end a day or more ago. The same channel always gets the same ones.
 * @param {World} world
 * @param {string} channelId
 */
function addHistory({ state, now }, channelId) {
  const seed = hash(channelId);
  const typicalViews = 10 ** (4.3 + 1.5 * draw(seed, 0));
  let publishedAt = now() - (now() % DAY);
  for (let place = 0; place < UPLOADS; place++) {
    const id = `${digest(`${channelId} ${place}`).slice(0, 10)}A`;
    const own = hash(id);
    publishedAt -= Math.round(86_400 * (1 + 5 * draw(own, 20))) * 1000;
    // Most uploads are near the channel's level, and now and then one is a hit.
    const luck = 2.5 ** (draw(own, 21) - draw(own, 22)) * (draw(own, 23) < 0.06 ? 3 : 1);
    state.channels.addUpload(channelId, id);
    state.overrides.set(id, {
      channelId,
      publishedAt,
      title: describeVideo(id).title.replace(/ \(mock .*/, ''),
      ...inItsFormat(place, { publishedAt, finalViews: Math.round(typicalViews * luck) }),
    });
  }
}

/**
 * An invented channel is still there by its id after the mock has been restarted.
 * @param {World} world
 * @param {string} id
 */
export function inventForId(world, id) {
  const { channels, overrides } = world.state;
  const isInvented = CHANNEL_ID.test(id) && id.startsWith(ID_PREFIX);
  if (isInvented && !channels.has(id) && overrides.size < MOST_VIDEOS) addHistory(world, id);
}

/**
 * @param {World} world
 * @param {string} handle with or without its `@`
 */
export function inventForHandle(world, handle) {
  const { channels, overrides } = world.state;
  const name = handle.replace(/^@/, '').toLowerCase();
  if (!/^sample\S{0,24}$/u.test(name) || channels.holderOf(name) || overrides.size >= MOST_VIDEOS)
    return;

  const id = ID_PREFIX + digest(name).slice(0, 16);
  inventForId(world, id);
  const words = name.split(/[._-]+/).map((word) => word.replace(/^./u, (a) => a.toUpperCase()));
  channels.set(id, { handle: name, title: words.join(' ') });
}
