import { deleteOldLookups, findLookup, lookupTable } from './lookup-queries.js';
import { channelNames } from './lookup.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Result } from './lookup.js' */

/**
 * Lets one worker make a channel's calls, so that simultaneous requests cost one lookup.
 * @param {Queries} tx
 * @param {{ channel: string, now: number, forMs: number }} args
 * @returns {Promise<boolean>} false if it has been looked up, or another worker is doing so
 */
async function claimLookup(tx, { channel, now, forMs }) {
  if (await findLookup(tx, channel, now)) return false;
  await lookupTable.put(tx, [{ channel, readAt: now, lookup: { state: 'claimed', forMs } }]);
  return true;
}

/**
 * Gives up a claim whose calls failed.
 * @param {Queries} tx
 * @param {{ channel: string, claimedAt: number }} args
 */
async function releaseLookup(tx, { channel, claimedAt }) {
  const [row] = await lookupTable.get(tx, [{ channel }]);
  if (row?.lookup.state === 'claimed' && row.readAt === claimedAt)
    await lookupTable.remove(tx, [row]);
}

/**
 * A channel that was found is also kept under its id and its handle, so those cost no more calls.
 * @param {Queries} tx
 * @param {{ channel: string, readAt: number, lookup: Result }} row
 */
async function storeLookup(tx, { channel, readAt, lookup }) {
  const names = lookup.state === 'found' ? [lookup.channel.id, lookup.channel.handle] : [];
  const keys = new Set([
    channel,
    ...names.flatMap((name) => (name ? channelNames.keyOf(name) : [])),
  ]);
  await lookupTable.put(
    tx,
    [...keys].map((key) => ({ channel: key, readAt, lookup })),
  );
  await deleteOldLookups(tx, readAt);
}

/** @type {(tx: Queries, args: { now: number }) => Promise<void>} */
const dropOldLookups = (tx, { now }) => deleteOldLookups(tx, now);

export const estimateCommands = { claimLookup, releaseLookup, storeLookup, dropOldLookups };
