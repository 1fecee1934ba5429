import { describeVideo } from './catalogue.js';
import { createChannels } from './channels.js';
import { createQuota } from './quota.js';

/** @import { Overrides } from './catalogue.js' */
/** @import { Method } from './resources.js' */

/**
 * `status` is null while a call is unanswered, and stays so if it hangs or is reset.
 * @typedef {{ method: Method, ids: string[], at: number, status: number | null }} Call
 */

/** @typedef {ReturnType<typeof createWorld>} World */

const RECENT_CALLS = 1000;

/**
 * Everything about the mock that can change: the control writes it and the API reads it.
 * @param {{ now: () => number, dailyQuota: number }} options
 */
export function createWorld({ now, dailyQuota }) {
  const initial = () => ({
    /** @type {Map<string, Overrides>} */
    overrides: new Map(),
    channels: createChannels(),
    clockOffset: 0,
    latencyMs: 0,
    reversed: false,
    /** @type {{ kind: string, method: Method | null, id?: string, left: number } | null} */
    fault: null,
    quota: createQuota(dailyQuota),
    tally: { total: 0, videos: 0, batchGetStats: 0, channels: 0, playlistItems: 0, ids: 0 },
    /** @type {Call[]} */
    recent: [],
  });
  const state = initial();

  /** @param {string} id */
  function video(id) {
    const overrides = state.overrides.get(id);
    const owner = overrides && state.channels.ownerOf(id);
    return describeVideo(id, owner ? { channelTitle: owner.title, ...overrides } : overrides);
  }

  return {
    state,
    reset: () => void Object.assign(state, initial()),
    now: () => now() + state.clockOffset,
    video,

    /**
     * Whether `videos` returns it. Only an upload waits for its publication: the catalogue's
     * videos exist whatever the clock says.
     * @param {import('./catalogue.js').Video} video
     * @param {number} at
     */
    isReturned(video, at) {
      if (video.state === 'private' || video.state === 'deleted') return false;
      return video.publishedAt <= at || !state.channels.ownerOf(video.id);
    },

    /**
     * The ids of the uploads that a channel lists and counts, in the order they were added.
     * @param {string} channelId
     * @param {number} at
     */
    publicUploads(channelId, at) {
      return state.channels.uploadsOf(channelId).filter((id) => {
        const upload = state.overrides.get(id) ?? {};
        const isPublic = ['public', 'upcoming'].includes(upload.state ?? 'public');
        return isPublic && !upload.membersOnly && Number(upload.publishedAt) <= at;
      });
    },

    /** @param {Call} call */
    record(call) {
      state.tally.total += 1;
      state.tally[call.method] += 1;
      if (call.method === 'videos' || call.method === 'batchGetStats') {
        state.tally.ids += call.ids.length;
      }
      if (state.recent.push(call) > RECENT_CALLS) state.recent.shift();
    },

    /**
     * The kind of fault that this call meets, if any.
     * @param {Method} method
     * @param {string[]} ids what it asks for
     */
    takeFault(method, ids) {
      const { fault } = state;
      if (!fault || fault.left === 0 || (fault.method ?? method) !== method) return undefined;
      if (fault.id !== undefined && !ids.includes(fault.id)) return undefined;
      fault.left -= 1;
      return fault.kind;
    },
  };
}
