import { LRUCache } from 'lru-cache';

/** @import { Evictions } from '../platform/db/change-log.js' */

/**
 * A finished stats reply. The HTTP layer keeps what it derives from one in `prepared`.
 * @typedef {{ body: string, etag: string, holdsUntil: number, prepared?: unknown }} StatsReply
 */

/** What an entry costs beyond its body: its key, objects, headers and the bytes made from them. */
const OVERHEAD = 1500;

/**
 * Finished replies by collection. Simultaneous misses share one computation, and one that began
 * before an eviction is neither stored nor joined after it. One that began before an expiry is not
 * joined either, and is stored as expired.
 * @param {{ maxBytes: number, now: () => number }} options
 */
export function createReplyCache({ maxBytes, now }) {
  /** @type {LRUCache<string, StatsReply> | null} */
  const replies =
    maxBytes > 0
      ? new LRUCache({
          maxSize: maxBytes,
          sizeCalculation: (reply) => 3 * reply.body.length + OVERHEAD,
        })
      : null;
  /** @type {Map<string, { reply: Promise<StatsReply>, expired: boolean }>} */
  const computing = new Map();

  return {
    /** @param {string} id */
    fresh(id) {
      const reply = replies?.get(id);
      return reply && now() < reply.holdsUntil ? reply : undefined;
    },

    /**
     * Whatever its age.
     * @param {string} id
     */
    last: (id) => replies?.get(id),

    /** @type {(id: string, compute: (id: string) => Promise<StatsReply>) => Promise<StatsReply>} */
    fill(id, compute) {
      const shared = computing.get(id);
      if (shared && !shared.expired) return shared.reply;
      const own = { reply: compute(id), expired: false };
      computing.set(id, own);
      /** @param {StatsReply} [reply] */
      const finish = (reply) => {
        if (computing.get(id) !== own) return;
        computing.delete(id);
        if (reply) replies?.set(id, own.expired ? { ...reply, holdsUntil: 0 } : reply);
      };
      own.reply.then(finish, () => finish());
      return own.reply;
    },

    /** @type {(id: string, reply: StatsReply) => StatsReply} for one that was made without a wait */
    keep(id, reply) {
      replies?.set(id, reply);
      return reply;
    },

    /** @param {Evictions} ids */
    evict(ids) {
      if (ids === 'all') {
        replies?.clear();
        computing.clear();
        return;
      }
      for (const id of ids) {
        replies?.delete(id);
        computing.delete(id);
      }
    },

    /**
     * Like `evict`, but the replies stay for `last`.
     * @param {Evictions} ids
     */
    expire(ids) {
      for (const id of ids === 'all' ? [...(replies?.keys() ?? []), ...computing.keys()] : ids) {
        const reply = replies?.peek(id);
        if (reply) reply.holdsUntil = 0;
        const underWay = computing.get(id);
        if (underWay) underWay.expired = true;
      }
    },

    computing: () => computing.size,
  };
}
