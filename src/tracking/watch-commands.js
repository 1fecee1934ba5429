import { attachVideo } from '../collections/one-deal-commands.js';
import { channelTable, filterOf, namesOfChannel } from '../deals/watching/channel-queries.js';
import { termsOfDeals, windowTable } from '../deals/deal-queries.js';
import { videosAwaited } from '../deals/outcome.js';
import { placeUploads } from '../deals/watching/placing.js';
import { saveStandings } from '../deals/standing-commands.js';
import { dealsWatching } from '../deals/standing-queries.js';
import {
  LAST_LOOK_WITHIN,
  isFit,
  uploadsCountFrom,
  uploadsCountUntil,
} from '../deals/watching/watch.js';
import { appendEvents } from '../events/event-commands.js';
import { groupBy } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { DAY, HOUR, MINUTE } from '../platform/time.js';
import { loadVideos } from '../videos/video-queries.js';
import { storedVideo } from '../videos/video.js';
import { recordRecovery } from './tracker-commands.js';
import { trackerState } from './tracker-queries.js';

/** @import { ChannelRow } from '../deals/watching/channel-queries.js' */
/** @import { Standing } from '../deals/standing.js' */
/** @import { Watch } from '../deals/watching/watch.js' */
/** @import { Channel, Upload } from '../networks/network.js' */
/** @import { Transaction } from '../platform/db/commit.js' */

/** A count can move before the upload is listed, and a channel can be left out of one reply. */
const AGAIN_MS = 10 * MINUTE;
const RETRIES = 2;

const NOT_FOUND = 'YouTube has no such channel, so no uploads are watched. Check its handle.';
const FAILING = 'Calls to YouTube about its channel keep failing, so an upload may go unnoticed.';
const FLAGGED_AFTER = 6 * HOUR;

/** @type {(tx: Transaction, changes: { deal: Standing, watch: Partial<Watch> }[], now: number) => Promise<void>} */
async function changeWatches(tx, changes, now) {
  const deals = changes.map(({ deal: was, watch }) => ({
    was,
    draft: { ...was, watch: was.watch && { ...was.watch, ...watch } },
  }));
  const moves = await saveStandings(tx, deals, { by: 'service', now, cause: 'reading' });
  tx.touch('read', [...new Set(moves.map(({ is }) => String(is?.collectionId)))]);
}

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
  const deals = told.length > 0 ? await dealsWatching(tx, [...byName.keys()]) : [];
  await changeWatches(
    tx,
    deals.map((deal) => {
      const row = byName.get(String(deal.watch?.channel));
      const until = uploadsCountUntil(deal);
      // A deal that has closed may be paid at any moment, so it hears of the first failure.
      const fault = row?.fault ?? (row?.failingSince && until !== Infinity ? FAILING : undefined);
      // No last look is owed to a channel that does not exist.
      if (fault === NOT_FOUND) return { deal, watch: { fault, lookedAt: undefined } };
      const isTooLate = fault !== undefined && now > until + LAST_LOOK_WITHIN;
      return { deal, watch: { fault, givenUp: isTooLate || undefined } };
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
  const { id: channelId, uploads, videoCount } = channel;
  const rose = Number(videoCount) > (row.videoCount ?? Infinity);
  return {
    ...{ ...row, channelId, uploads, videoCount, countedAt: at },
    ...(!row.uploads && SOUND),
    dueAt: videoCount === row.videoCount ? row.dueAt : Math.min(row.dueAt, at),
    retries: rose ? RETRIES : row.retries,
  };
}

/** @type {(tx: Transaction, deal: Standing, upload: Upload, now: number) => Promise<void>} */
async function attach(tx, { collectionId, id: deal, terms }, { video, title }, now) {
  try {
    await attachVideo(tx, { id: collectionId, deal, video, by: 'service', now });
  } catch (error) {
    // A full collection is refused before anything is written, and must not hold up the others.
    if (error instanceof Problem && error.code === 'too_large') return;
    throw error;
  }
  const data = { creator: terms.creator ?? null, title };
  await appendEvents(tx, [{ collectionId, type: 'deal.live', at: now, video, deal, data }]);
}

/**
 * Where a channel's uploads go among the deals of one collection.
 * @param {Transaction} tx
 * @param {Standing[]} deals
 * @param {{ channelId: string, uploads: Upload[], formats?: [string, string | null][] }} listing
 */
async function placeAmong(tx, deals, { channelId, uploads, formats }) {
  const from = Math.min(...deals.map(uploadsCountFrom));
  const { collectionId } = deals[0];
  const windows = await windowTable.get(
    tx,
    uploads.flatMap(({ video, publishedAt }) =>
      publishedAt >= from ? { collectionId, videoId: video } : [],
    ),
  );
  const terms = await termsOfDeals(tx, deals);
  const stored = await loadVideos(
    tx,
    terms.flatMap(({ videos }) => videos),
  );
  const watchers = deals.map((deal, place) => ({
    deal,
    videos: terms[place].videos.map((id) => storedVideo(stored, id)),
  }));
  const known = new Map(formats);
  for (const { video, format } of deals.flatMap(({ watch }) => watch?.suggestions ?? []))
    if (format) known.set(video, format);
  return placeUploads(watchers, {
    channelId,
    uploads: uploads.toSorted((a, b) => a.publishedAt - b.publishedAt),
    held: new Set(windows.map(({ videoId }) => videoId)),
    formats: known,
  });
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
    const [{ channelId = null } = {}] = await channelsNamed(tx, [name]);
    if (!channelId) return [];
    const rows = await namesOfChannel(tx, channelId);
    const watching = await dealsWatching(
      tx,
      rows.map((row) => row.name),
    );
    const places = [];
    for (const deals of groupBy(watching, (deal) => deal.collectionId).values())
      places.push(...(await placeAmong(tx, deals, { channelId, uploads, formats })));
    const unasked = places.flatMap(({ undecided, unnamed }) =>
      formats ? undecided : [...undecided, ...unnamed],
    );
    if (unasked.length > 0) return unasked;

    const watches = places.map(({ watcher: { deal }, found, suggestions, contested }) => ({
      deal,
      watch: {
        // So that no alert tells of an upload which is ruled out once the others have joined.
        suggestions:
          found.length > 0 && found.length === videosAwaited(deal)
            ? suggestions.filter(isFit)
            : suggestions,
        found: [...(deal.watch?.found ?? []), ...found.map(({ video }) => video)],
        contested,
        lookedAt: at,
      },
    }));
    await changeWatches(tx, watches, now);
    for (const { watcher, found } of places)
      for (const upload of found) await attach(tx, watcher.deal, upload, now);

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
