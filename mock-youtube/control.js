import { CHANNEL_ID, countsOf, VIDEO_ID } from './catalogue.js';
import {
  count,
  flag,
  InputError,
  matching,
  oneOf,
  reader,
  readMembers,
  text,
  time,
} from './input.js';
import { FAULTS } from './replies.js';
import { createTimeControl } from './timing.js';

/** @import { Overrides } from './catalogue.js' */
/** @import { ChannelChanges } from './channels.js' */

/** @typedef {ReturnType<typeof createControl>} Control */
/** @typedef {{ kind: string, method?: import('./resources.js').Method, id?: string, count?: number }} Fault */

/**
 * @typedef {{ [K in keyof Overrides]?:
 *   Overrides[K] | null | (K extends 'publishedAt' | 'actualStartTime' ? string : never) }} Changes
 */

const MAX_CHANGED_VIDEOS = 1_000_000;
const MAX_REGIONS = 26 * 26;

const videoId = matching('11 letters, digits, - or _', VIDEO_ID);
const channelId = matching('UC and 22 letters, digits, - or _', CHANNEL_ID);
const regionRestriction = reader('{ allowed } or { blocked }, with codes such as "DE"', (value) => {
  const [[name, codes] = [], other] = Object.entries(value);
  if (other || !Array.isArray(codes) || codes.length > MAX_REGIONS) return undefined;
  if (!codes.every((code) => typeof code === 'string' && /^[A-Z]{2}$/.test(code))) return undefined;
  if (name === 'allowed') return { allowed: [...codes] };
  return name === 'blocked' ? { blocked: [...codes] } : undefined;
});
const glitch = reader('{ from, to, views }, with from before to', (value) => {
  const { from, to, views } = readMembers(value, { from: time, to: time, views: count });
  const isWhole = from != null && to != null && views != null;
  return isWhole && from < to ? { from, to, views } : undefined;
});
const faultKind = oneOf(Object.keys(FAULTS));

const VIDEO_MEMBERS = {
  state: oneOf(['public', 'unlisted', 'private', 'deleted', 'upcoming']),
  title: text,
  channelId: text,
  channelTitle: text,
  publishedAt: time,
  actualStartTime: time,
  seconds: count,
  shape: oneOf(['wide', 'square', 'upright', 'unknown']),
  live: flag,
  glitch,
  views: count,
  likes: count,
  comments: count,
  finalViews: count,
  hideViews: flag,
  hideLikes: flag,
  commentsOff: flag,
  noStatistics: flag,
  hiddenAsZero: flag,
  description: matching('text of at most 5000 characters', /^.{0,5000}$/su),
  membersOnly: flag,
  paidPromotion: flag,
  regionRestriction,
};

const CHANNEL_MEMBERS = {
  handle: matching('up to 30 letters, digits, ., - or _', /^@?[\p{L}\p{M}\p{N}._·-]{1,30}$/u),
  username: matching('up to 100 characters without a space', /^\S{1,100}$/u),
  title: matching('text of at most 100 characters', /^.{0,100}$/su),
  videoCount: count,
  hidden: flag,
};

/**
 * Steers the mock. A call with bad input throws and changes nothing.
 * @param {import('./world.js').World} world
 */
export function createControl(world) {
  const { state } = world;

  /**
   * Merges changes into a video. A null returns that member to its default.
   * @param {string} id
   * @param {Changes} changes
   * @param {boolean} isUpload
   * @returns {Overrides}
   */
  function changeVideo(id, changes, isUpload) {
    const before = state.overrides.get(videoId(id, 'The video id'));
    if (!before && state.overrides.size >= MAX_CHANGED_VIDEOS) {
      throw new InputError(`At most ${MAX_CHANGED_VIDEOS} videos can be changed: reset the mock`);
    }
    const merged = Object.entries({ ...before, ...readMembers(changes, VIDEO_MEMBERS) });
    /** @type {Overrides} */
    const after = Object.fromEntries(merged.filter(([, value]) => value !== null));
    if (isUpload) {
      after.publishedAt ??= world.now();
      state.channels.addUpload(channelId(after.channelId, "An upload's channelId"), id);
    }
    state.overrides.set(id, after);
    return { ...after };
  }

  return {
    /**
     * Merges changes into any video, an upload too.
     * @param {string} id
     * @param {Changes} changes
     */
    setVideo: (id, changes) => changeVideo(id, changes, Boolean(state.channels.ownerOf(id))),

    /**
     * Makes a channel, or merges changes into one. A null returns that member to its default.
     * @param {string} id
     * @param {ChannelChanges} [changes]
     */
    setChannel(id, changes = {}) {
      const given = readMembers(changes, CHANNEL_MEMBERS);
      return { ...state.channels.set(channelId(id, 'The channel id'), given) };
    },

    /**
     * Adds a video to a channel's uploads, published now unless the changes say when.
     * @param {string} channel
     * @param {string} id
     * @param {Changes} [changes]
     */
    publish(channel, id, changes = {}) {
      const given = { publishedAt: null, ...readMembers(changes, VIDEO_MEMBERS) };
      return changeVideo(id, { ...given, channelId: channelId(channel, 'The channel id') }, true);
    },

    /**
     * A video's true counts at a moment, whether or not the API would show them.
     * @param {string} id
     * @param {number | string} [at]
     */
    countsAt(id, at = world.now()) {
      return countsOf(world.video(videoId(id, 'The video id')), time(at, 'at'));
    },

    ...createTimeControl(world),

    /** @param {Fault | null} fault */
    setFault(fault) {
      if (fault === null) {
        state.fault = null;
        return;
      }
      const given = readMembers(fault, {
        kind: faultKind,
        method: oneOf(
          /** @type {const} */ (['videos', 'batchGetStats', 'channels', 'playlistItems']),
        ),
        id: text,
        count,
      });
      state.fault = {
        kind: faultKind(given.kind, 'kind'),
        method: given.method ?? null,
        id: given.id ?? undefined,
        left: given.count ?? Infinity,
      };
    },

    /** @param {'asked' | 'reversed'} order */
    setOrder(order) {
      state.reversed = oneOf(['asked', 'reversed'])(order, 'order') === 'reversed';
    },

    calls: () => ({ ...state.tally, recent: state.recent.map((call) => ({ ...call })) }),
    reset: world.reset,
  };
}
