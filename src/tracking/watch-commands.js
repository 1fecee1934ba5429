import { channelTable, filterOf, namesOfChannel } from '../deals/watching/channel-queries.js';
import { dealsWatching } from '../deals/standing-queries.js';
import { LAST_LOOK_WITHIN, uploadsCountUntil } from '../deals/watching/watch.js';
import { MAIN_NETWORK } from '../networks/networks.js';
import { DAY, HOUR, MINUTE } from '../platform/time.js';
import { changeWatches, placeListing, storePlaces } from './placing-commands.js';
import { recordRecovery } from './tracker-commands.js';
import { trackerState } from './tracker-queries.js';

/** @import { ChannelRow } from '../deals/watching/channel-queries.js' */
/** @import { Channel, Upload } from '../networks/network.js' */
/** @import { Transaction } from '../platform/db/commit.js' */

/** A count can move before the upload is listed, and a channel can be left out of one reply. */
const AGAIN_MS = 10 * MINUTE;
const RETRIES = 2;

const NOT_FOUND = 'YouTube has no such channel, so no uploads are watched. Check its handle.';
const FAILING = 'Calls to YouTube about its channel keep failing, so an upload may go unnoticed.';
const FLAGGED_AFTER = 6 * HOUR;

/**
 * Changes the rows of some channels, and tells their deals of faults.
 * @type {(tx: Transaction, rows: ChannelRow[], change: (row: ChannelRow) => ChannelRow, now: number) => Promise<void>}
 */
async function changeChannels(tx, before, change, now) {
  const rows = before.map(change);
  await channelTable.put(tx, rows);
  const told = rows.filter(
    (row, place) =>
      row.fault || row.failingSince || before[place].fault || before[place].failingSince,
  );
  const byName = new Map(told.map((row) => [row.name, row]));
  const deals = told.length > 0 ? await dealsWatching(tx, MAIN_NETWORK, [...byName.keys()]) : [];
  await changeWatches(
    tx,
    deals.map((watched) => {
      const row = byName.get(String(watched.watch.channel));
      const until = uploadsCountUntil(watched.deal);
      // A deal that has closed may be paid at any moment, so it hears of the first failure.
      const fault = row?.fault ?? (row?.failingSince && until !== Infinity ? FAILING : undefined);
      // No last look is owed to a channel that does not exist.
      if (fault === NOT_FOUND) return { watched, change: { fault, lookedAt: undefined } };
      const isTooLate = fault !== undefined && now > until + LAST_LOOK_WITHIN;
      return { watched, change: { fault, givenUp: isTooLate || undefined } };
    }),
    now,
  );
}

/** @type {(tx: Transaction, names: string[]) => Promise<ChannelRow[]>} */
const channelsNamed = (tx, names) =>
  channelTable.get(
    tx,
    names.map((name) => ({ name })),
  );

const SOUND = { failingSince: null, fault: null };

/** @type {(row: ChannelRow, now: number) => ChannelRow} */
function afterFailure(row, now) {
  const countedAt = row.countedAt && now;
  if (row.dueAt > now) return { ...row, countedAt };
  const failingSince = row.failingSince ?? now;
  const lasted = now - failingSince;
  const dueAt = now + Math.min(HOUR, Math.max(MINUTE, lasted / 2));
  const fault = lasted >= FLAGGED_AFTER ? FAILING : row.fault;
  return { ...row, countedAt, failingSince, dueAt: Math.ceil(dueAt), fault };
}

/** @type {(row: ChannelRow, channel: Channel | undefined, at: number) => ChannelRow} */
function afterCount(row, channel, at) {
  if (!channel?.uploads) {
    const dueAt = at + (row.fault ? DAY : AGAIN_MS);
    // One that was there a moment ago is asked for once more before anyone is told.
    const fault = row.uploads ? row.fault : NOT_FOUND;
    return { ...row, uploads: null, countedAt: null, failingSince: null, dueAt, fault };
  }
  const { id: channelId, title, uploads, videoCount } = channel;
  const rose = Number(videoCount) > (row.videoCount ?? Infinity);
  return {
    ...{ ...row, channelId, title, uploads, videoCount, countedAt: at },
    ...(!row.uploads && SOUND),
    dueAt: videoCount === row.videoCount ? row.dueAt : Math.min(row.dueAt, at),
    retries: rose ? RETRIES : row.retries,
  };
}

export const watchCommands = {
  /**
   * What YouTube said of some channels. Those that it left out do not exist.
   * @type {(tx: Transaction, args: { names: string[], channels: Channel[], at: number }) => Promise<void>}
   */
  async recordChannels(tx, { names, channels, at }) {
    /** @param {ChannelRow} row */
    function replyTo(row) {
      const filter = filterOf(row);
      return 'id' in filter ? channels.find(({ id }) => id === filter.id) : channels[0];
    }
    const rows = await channelsNamed(tx, names);
    await changeChannels(tx, rows, (row) => afterCount(row, replyTo(row), at), at);
    await recordRecovery(tx, 'channels', at);
  },

  /**
   * Gives a channel's uploads to the deals that watch it. A list does not show formats, so if it
   * needs any that it has not been given, it places nothing and names those videos.
   * @param {Transaction} tx
   * @param {{ name: string, uploads: Upload[], formats?: [string, string | null][], at: number, now: number }} args
   * @returns {Promise<string[]>}
   */
  async recordUploads(tx, { name, uploads, formats, at, now }) {
    await recordRecovery(tx, 'channels', at);
    const [{ channelId = null, title = null } = {}] = await channelsNamed(tx, [name]);
    if (!channelId) return [];
    const rows = await namesOfChannel(tx, channelId);
    const watching = await dealsWatching(
      tx,
      MAIN_NETWORK,
      rows.map((row) => row.name),
    );
    const places = await placeListing(tx, watching, { channelId, uploads, formats });
    const unasked = places.flatMap(({ undecided, unnamed }) =>
      formats ? undecided : [...undecided, ...unnamed],
    );
    if (unasked.length > 0) return unasked;
    await storePlaces(tx, places, { at, now }, { channelId, title });

    const { plan } = await trackerState.read(tx, 'plan');
    const newestAt = Math.max(0, ...uploads.map(({ publishedAt }) => publishedAt));
    /** @param {ChannelRow} row */
    function afterListing(row) {
      const again = row.retries && newestAt <= Number(row.newestAt);
      const retries = again ? Number(row.retries) - 1 : 0;
      const dueAt = at + (again ? AGAIN_MS : plan.watch.listMs);
      return { ...row, ...(row.uploads && SOUND), newestAt, retries, dueAt };
    }
    await changeChannels(tx, rows, afterListing, now);
    return [];
  },

  /**
   * After a failed call, so that a channel which always fails holds up no other.
   * @type {(tx: Transaction, args: { names: string[], now: number }) => Promise<void>}
   */
  async postponeChannels(tx, { names, now }) {
    await changeChannels(tx, await channelsNamed(tx, names), (row) => afterFailure(row, now), now);
  },
};
