import { countsOf, VIDEO_ID } from './catalogue.js';
import {
  between,
  count,
  flag,
  InputError,
  oneOf,
  reader,
  readMembers,
  text,
  time,
} from './input.js';
import { FAULTS } from './replies.js';

/** @import { Overrides } from './catalogue.js' */

/** @typedef {ReturnType<typeof createControl>} Control */

/**
 * @typedef {{ [K in keyof Overrides]?:
 *   Overrides[K] | null | (K extends 'publishedAt' | 'actualStartTime' ? string : never) }} Changes
 */

const MAX_CHANGED_VIDEOS = 1_000_000;
const CENTURY_SECONDS = 100 * 365 * 86_400;

const videoId = reader('11 letters, digits, - or _', (value) =>
  typeof value === 'string' && VIDEO_ID.test(value) ? value : undefined,
);
const faultKind = oneOf(Object.keys(FAULTS));

const VIDEO_MEMBERS = {
  state: oneOf(['public', 'unlisted', 'private', 'deleted', 'upcoming']),
  title: text,
  channelId: text,
  channelTitle: text,
  publishedAt: time,
  actualStartTime: time,
  views: count,
  likes: count,
  comments: count,
  finalViews: count,
  hideViews: flag,
  hideLikes: flag,
  commentsOff: flag,
  noStatistics: flag,
  hiddenAsZero: flag,
};

/**
 * Steers the mock. A call with bad input throws and changes nothing.
 * @param {import('./world.js').World} world
 */
export function createControl(world) {
  const { state } = world;
  return {
    /**
     * Merges changes into a video. A null returns that member to its default.
     * @param {string} id
     * @param {Changes} changes
     * @returns {Overrides}
     */
    setVideo(id, changes) {
      const before = state.overrides.get(videoId(id, 'The video id'));
      if (!before && state.overrides.size >= MAX_CHANGED_VIDEOS) {
        throw new InputError(`At most ${MAX_CHANGED_VIDEOS} videos can be changed: reset the mock`);
      }
      const merged = Object.entries({ ...before, ...readMembers(changes, VIDEO_MEMBERS) });
      const after = Object.fromEntries(merged.filter(([, value]) => value !== null));
      state.overrides.set(id, after);
      return { ...after };
    },

    /**
     * A video's true counts at a moment, whether or not the API would show them.
     * @param {string} id
     * @param {number | string} [at]
     */
    countsAt(id, at = world.now()) {
      return countsOf(world.video(videoId(id, 'The video id')), time(at, 'at'));
    },

    /**
     * Moves the clock, which runs on from there.
     * @param {{ now?: number | string, advanceSeconds?: number }} change
     */
    setClock(change) {
      const { now, advanceSeconds } = readMembers(change, {
        now: time,
        advanceSeconds: between(-CENTURY_SECONDS, CENTURY_SECONDS),
      });
      if ((now == null) === (advanceSeconds == null)) {
        throw new InputError('Give either now or advanceSeconds');
      }
      const current = world.now();
      const target = time(now ?? current + Number(advanceSeconds) * 1000, 'The new time');
      state.clockOffset += target - current;
      return { now: new Date(target).toISOString() };
    },

    /** @param {number} ms */
    setLatency(ms) {
      state.latencyMs = between(0, 600_000)(ms, 'ms');
    },

    /** @param {{ kind: string, method?: 'videos' | 'batchGetStats', count?: number } | null} fault */
    setFault(fault) {
      if (fault === null) {
        state.fault = null;
        return;
      }
      const given = readMembers(fault, {
        kind: faultKind,
        method: oneOf(/** @type {const} */ (['videos', 'batchGetStats'])),
        count,
      });
      state.fault = {
        kind: faultKind(given.kind, 'kind'),
        method: given.method ?? null,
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
