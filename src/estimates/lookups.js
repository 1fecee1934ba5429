// Gives a channel's latest uploads: from the store, or else from YouTube, once for all who ask.
import { setTimeout as sleep } from 'node:timers/promises';
import { quota } from '../networks/readers.js';
import { Problem, overloaded } from '../platform/problems.js';
import { SECOND } from '../platform/time.js';
import { loadTracking } from '../tracking/tracker-queries.js';
import { readChannel } from './channel-calls.js';
import { findLookup, hasExpiredLookups } from './lookup-queries.js';
import { channelNames } from './lookup.js';
import { obstacleToLookup, unavailable } from './unavailable.js';

/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Refresher } from '../tracking/refresher.js' */
/** @import { estimateCommands } from './estimate-commands.js' */
/** @import { Result, SeenChannel } from './lookup.js' */

/** @typedef {{ db: Queries, write: Writes<typeof estimateCommands>, now: () => number }} Store */
/** @typedef {{ readAt: number, lookup: Result }} Finished */
/** @typedef {SeenChannel & { readAt: number }} ReadChannel */
/** @typedef {ReturnType<typeof createLookups>} Lookups */

/** In one worker. More could take up the connections that readings need. */
const MOST_AT_ONCE = 8;
const POLL_MS = 50;
const RETRY_MS = 5 * SECOND;

/** @param {Store & { refresher: Refresher, dailyQuota: number, timings: { youtubeCallMs: number } }} parts */
export function createLookups({ db, write, refresher, dailyQuota, timings, now }) {
  /** For each call, and once more for the writes between them. */
  const claimMs = (quota.CALLS_PER_LOOKUP + 1) * timings.youtubeCallMs;
  /** @type {Map<string, Promise<Finished>>} by the channel's key */
  const underWay = new Map();

  const findObstacle = async () =>
    obstacleToLookup(await loadTracking(db, now()), dailyQuota, now());

  /** @type {(name: string, claim: { channel: string, claimedAt: number }) => Promise<Finished>} */
  async function readClaimed(name, claim) {
    try {
      const lookup = await readChannel(refresher, name);
      if (!lookup)
        throw (await findObstacle()) ?? unavailable('YouTube could not be asked.', RETRY_MS);
      const finished = { readAt: now(), lookup };
      await write.storeLookup({ channel: claim.channel, ...finished });
      return finished;
    } catch (error) {
      // Unreleased, it only expires.
      await write.releaseLookup(claim).catch(() => {});
      throw error;
    }
  }

  /** @type {(name: string, channel: string) => Promise<Finished>} */
  async function readOrAwait(name, channel) {
    const deadline = performance.now() + claimMs;
    while (performance.now() < deadline) {
      const row = await findLookup(db, channel, now());
      if (row && row.lookup.state !== 'claimed') return { ...row, lookup: row.lookup };
      if (!row) {
        const obstacle = await findObstacle();
        if (obstacle) throw obstacle;
        const claimedAt = now();
        if (await write.claimLookup({ channel, now: claimedAt, forMs: claimMs }))
          return readClaimed(name, { channel, claimedAt });
      }
      await sleep(POLL_MS);
    }
    throw unavailable('An earlier lookup of this channel has not finished.', RETRY_MS);
  }

  /** @type {(name: string) => Promise<Finished>} */
  async function finishedLookup(name) {
    const channel = channelNames.keyOf(name);
    const row = await findLookup(db, channel, now());
    if (row && row.lookup.state !== 'claimed') return { ...row, lookup: row.lookup };
    let shared = underWay.get(channel);
    if (!shared) {
      if (underWay.size >= MOST_AT_ONCE) throw overloaded('lookups of channels');
      shared = readOrAwait(name, channel).finally(() => underWay.delete(channel));
      underWay.set(channel, shared);
    }
    return shared;
  }

  return {
    /**
     * @param {string} name a channel, as a deal's term stores it
     * @returns {Promise<ReadChannel>}
     */
    async requireChannel(name) {
      const { readAt, lookup } = await finishedLookup(name);
      if (lookup.state === 'found') return { ...lookup.channel, readAt };
      throw new Problem(
        'channel_not_found',
        `YouTube has no channel "${name}". Check the spelling of the @handle that stands under its name.`,
      );
    },
  };
}

/**
 * A duty of the tracker, so that YouTube's titles and counts go even if nobody asks again.
 * @param {Store} parts
 * @returns {Promise<boolean>} whether more may be waiting, which it never is
 */
export async function tidyLookups({ db, write, now }) {
  if (await hasExpiredLookups(db, now())) await write.dropOldLookups({ now: now() });
  return false;
}
