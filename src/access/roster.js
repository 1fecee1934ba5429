import { hasPeople, listTokens } from './people-queries.js';
import { hashOfSecret } from './secrets.js';

/** @import { Evictions } from '../platform/db/change-log.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Caller } from './roles.js' */

/** What a change to people or tokens evicts. No collection can have this id. */
export const ROSTER_KEY = '@roster';

/** @typedef {{ hasPeople: boolean, holderOf(secret: string): Caller | undefined }} Roster */

/** @type {(db: Queries) => Promise<Roster>} */
async function loadRoster(db) {
  /** @type {Map<string, Caller>} */
  const byHash = new Map();
  for (const { secretHash, name, role } of await listTokens(db))
    byHash.set(secretHash, { name, role, via: 'token' });
  /**
   * Only tokens that were found, so at most one entry for each. It spares a cached reply the hashing.
   * @type {Map<string, Caller>}
   */
  const seen = new Map();
  return {
    hasPeople: await hasPeople(db),
    holderOf(secret) {
      let holder = seen.get(secret);
      if (!holder && (holder = byHash.get(hashOfSecret(secret)))) seen.set(secret, holder);
      return holder;
    },
  };
}

/**
 * A worker's copy of the tokens, and of whether there are people. It is evicted like a cached reply,
 * before the write that changes it is acknowledged.
 * @param {Queries} db
 */
export function keepRoster(db) {
  /** @type {Promise<Roster> | undefined} */
  let loading;
  const kept = {
    /** @type {Roster | undefined} unset from an eviction until it has been read again */
    current: undefined,

    load() {
      if (loading) return loading;
      const mine = (loading = loadRoster(db));
      mine.then(
        (roster) => loading === mine && (kept.current = roster),
        () => loading === mine && (loading = undefined),
      );
      return mine;
    },

    /** @param {Evictions} keys */
    evict(keys) {
      if (keys !== 'all' && !keys.includes(ROSTER_KEY)) return;
      kept.current = loading = undefined;
      void kept.load();
    },
  };
  return kept;
}
