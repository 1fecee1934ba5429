import { describeVideo } from './catalogue.js';
import { createQuota } from './quota.js';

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
    /** @type {Map<string, import('./catalogue.js').Overrides>} */
    overrides: new Map(),
    clockOffset: 0,
    latencyMs: 0,
    reversed: false,
    /** @type {{ kind: string, method: Method | null, left: number } | null} */
    fault: null,
    quota: createQuota(dailyQuota),
    tally: { total: 0, videos: 0, batchGetStats: 0, ids: 0 },
    /** @type {Call[]} */
    recent: [],
  });
  const state = initial();

  return {
    state,
    reset: () => void Object.assign(state, initial()),
    now: () => now() + state.clockOffset,
    video: (/** @type {string} */ id) => describeVideo(id, state.overrides.get(id)),

    /** @param {Call} call */
    record(call) {
      state.tally.total += 1;
      state.tally[call.method] += 1;
      state.tally.ids += call.ids.length;
      if (state.recent.push(call) > RECENT_CALLS) state.recent.shift();
    },

    /**
     * The kind of fault that this call meets, if any.
     * @param {Method} method
     */
    takeFault(method) {
      const { fault } = state;
      if (!fault || fault.left === 0 || (fault.method ?? method) !== method) return undefined;
      fault.left -= 1;
      return fault.kind;
    },
  };
}
