import { randomUUID } from 'node:crypto';
import { readState } from '../store/state.js';
import { LEASE_MS } from './commands.js';

/**
 * This worker's bid to be the one tracker of the whole deployment.
 * @param {{ db: import('../store/database.js').Queries, write: import('../write-commands.js').Write, now: () => number }} parts
 */
export function createLease({ db, write, now }) {
  const holder = randomUUID();
  /** @type {number | null} */
  let fence = null;
  let renewedAt = 0;

  return {
    /** The fencing number while this worker holds the lease, else null. */
    fence: () => (now() < renewedAt + LEASE_MS ? fence : null),

    async renew() {
      const at = now();
      if (fence !== null && at < renewedAt + LEASE_MS / 3) return;
      // Those who wait only read, so they cost no commits.
      const { lease } = await readState(db, 'lease');
      const taken = lease && lease.holder !== holder && lease.until > at;
      fence = taken ? null : await write('holdLease', { holder, now: at });
      renewedAt = at;
    },

    async release() {
      if (fence === null) return;
      fence = null;
      await write('releaseLease', { holder });
    },
  };
}
