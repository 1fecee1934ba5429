import { unescape } from 'node:querystring';
import { toUrl } from '../urls.js';
import { YOUTUBE_HOST } from './links.js';

/** @import { ChannelFilter } from '../network.js' */

const CHANNEL_ID = /^UC[\w-]{22}$/;
const HANDLE = /^@[\p{L}\p{M}\p{N}._·-]{1,30}$/u;
const USER = 'https://www.youtube.com/user/';

const MEND = 'open the channel on YouTube, and give the @handle that stands under its name';

/**
 * The channel that a text names, as a handle, an id or the link of an old user name. Links are
 * parsed, never followed.
 * @param {string} text
 * @returns {{ channel: string } | { reason: string, linked: boolean }} `linked` if it is a channel's link all the same
 */
export function parseChannel(text) {
  const bare = text
    .slice(0, 2000)
    .replace(/\p{Cf}/gu, '')
    .trim()
    .normalize();
  if (CHANNEL_ID.test(bare) || HANDLE.test(bare)) return { channel: bare };
  const url = toUrl(bare);
  const onYouTube = url && YOUTUBE_HOST.test(url.hostname);
  const [first = '', second = ''] = onYouTube
    ? url.pathname
        .split('/')
        .slice(1)
        .map((part) => unescape(part).normalize())
    : [];
  if (HANDLE.test(first)) return { channel: first };
  if (first === 'channel' && CHANNEL_ID.test(second)) return { channel: second };
  if (first === 'user' && /^[\w.-]{1,100}$/.test(second)) return { channel: USER + second };
  if (first === 'c' || (first && !/^(?:watch|shorts|live|embed|playlist|channel)$/.test(first)))
    return {
      reason: `YouTube's API cannot look up a custom link such as this; ${MEND}`,
      linked: true,
    };
  return { reason: `this is not a channel's handle, id or link; ${MEND}`, linked: false };
}

/**
 * Spellings of a handle or a user name that differ only in case are one channel.
 * @param {string} channel
 */
export function channelKey(channel) {
  return CHANNEL_ID.test(channel) ? channel : channel.toLowerCase();
}

/**
 * How YouTube is asked for a channel.
 * @param {string} channel
 * @returns {ChannelFilter}
 */
export function filterFor(channel) {
  if (CHANNEL_ID.test(channel)) return { id: channel };
  return channel.startsWith(USER)
    ? { forUsername: channel.slice(USER.length) }
    : { forHandle: channel };
}

/** @param {string} channel */
export function channelUrl(channel) {
  if (channel.startsWith(USER)) return channel;
  return `https://www.youtube.com/${CHANNEL_ID.test(channel) ? 'channel/' : ''}${channel}`;
}
