import { segmentsOf } from '../urls.js';

/** @import { ParsedLink } from '../network.js' */

const ID = /^[\w-]{11}$/;

export const YOUTUBE_HOST =
  /(?:^|\.)(?:youtube(?:-nocookie|kids)?\.com|youtube\.(?:com?\.)?[a-z]{2}|youtube\.googleapis\.com)$/;
export const SHORT_HOST = /^(?:www\.)?youtu\.be$/;

const VIDEO_PATHS = new Set(['shorts', 'live', 'embed', 'v', 'e', 'watch', 'video', 'source']);
const CHANNEL_PATHS = new Set(['channel', 'c', 'user']);

/** @param {string} id */
export function linkTo(id) {
  return `https://www.youtube.com/watch?v=${id}`;
}

/** @type {(code: string, reason: string) => ParsedLink} */
const fault = (code, reason) => ({ code, reason });

const playlist = () => fault('playlist', 'this is a playlist, not a video; link to each video');
const channel = () => fault('channel', 'this is a channel, not a video; link to the video itself');

/**
 * @param {string} text
 * @returns {ParsedLink}
 */
export function readId(text) {
  if (/^@[^\s/]+$/.test(text) || /^UC[\w-]{22}$/.test(text)) return channel();
  if (/^PL[\w-]{16,32}$/.test(text)) return playlist();
  if (/^[\w-]{9,13}$/.test(text)) return fromId(text);
  return fault('not_a_link', 'this is neither a video id nor a link to a video or a post');
}

/**
 * @param {string} id
 * @returns {ParsedLink}
 */
function fromId(id) {
  if (ID.test(id)) return { id };
  if (/^[\w-]{10}$/.test(id)) {
    return fault(
      'bad_id',
      'a video id has eleven characters and this has ten characters; a leading dash may have been lost',
    );
  }
  return fault('bad_id', 'a video id has eleven characters, each a letter, a digit, "-" or "_"');
}

/**
 * @param {URL} url
 * @returns {ParsedLink}
 */
export function readLink(url) {
  const path = segmentsOf(url);
  if (SHORT_HOST.test(url.hostname) && path.length > 0 && path[0] !== 'watch')
    return fromSegment(path[path[0] === 'shorts' && path.length > 1 ? 1 : 0]);

  const kind = path[0]?.toLowerCase() ?? '';
  if (VIDEO_PATHS.has(kind) && path.length > 1) return fromSegment(path[1]);

  const named = ['v', 'V', 'video_id'].flatMap((name) => url.searchParams.getAll(name));
  if (new Set(named).size > 1) return fault('no_video', 'this link names more than one video');
  if (named.length > 0) return fromSegment(named[0]);

  if (kind === 'clip') {
    return fault('clip', 'a clip link holds no video id; link to the full video');
  }
  if (kind === 'playlist' || url.searchParams.has('list')) return playlist();
  if (kind.startsWith('@') || kind.startsWith('%40') || CHANNEL_PATHS.has(kind)) return channel();
  return fault('no_video', 'this YouTube link names no video');
}

/**
 * @param {string} segment an id, perhaps with parameters joined on by the wrong sign
 * @returns {ParsedLink}
 */
function fromSegment(segment) {
  const [id] = segment.split(/[?&/]|%3F|%26|%20/i, 1);
  // Both words have eleven characters, as an id has.
  if (id === 'videoseries') return playlist();
  if (id === 'live_stream') return channel();
  return fromId(id);
}
