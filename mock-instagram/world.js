import { createAccounts } from './accounts.js';
import { createCallLog } from './call-log.js';

/** @typedef {ReturnType<typeof createWorld>} World */

/**
 * Everything about the mock that can change: the control writes it and the API reads it.
 * @param {() => number} now
 */
export function createWorld(now) {
  const initial = () => ({
    accounts: createAccounts(),
    calls: createCallLog(),
    clockOffset: 0,
    latencyMs: 0,
    /** @type {number | null} */
    tokenExpiresAt: null,
    /** @type {number | null} */
    shownUsage: null,
    /** @type {{ kind: string, account: string | null, left: number } | null} */
    fault: null,
  });
  const state = initial();

  return {
    state,
    reset: () => void Object.assign(state, initial()),
    now: () => now() + state.clockOffset,

    /**
     * The kind of fault that a call meets, if any.
     * @param {string | null} account the handle that it asks for
     */
    takeFault(account) {
      const { fault } = state;
      if (!fault || fault.left === 0) return undefined;
      if (fault.account !== null && fault.account !== account) return undefined;
      fault.left -= 1;
      return fault.kind;
    },
  };
}
