// Gives the uploads of one account to the deals that watch it, on any network.
import { attachVideo } from '../collections/one-deal-commands.js';
import { termsOfDeals, windowTable } from '../deals/deal-queries.js';
import { awaitedOn } from '../deals/deliverables.js';
import { saveStandings } from '../deals/standing-commands.js';
import { placeUploads } from '../deals/watching/placing.js';
import { isFit, uploadsCountFrom } from '../deals/watching/watch.js';
import { appendEvents } from '../events/event-commands.js';
import { networkOf } from '../networks/networks.js';
import { groupBy } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { loadVideos } from '../videos/video-queries.js';
import { storedVideo } from '../videos/video.js';

/** @import { Standing } from '../deals/standing.js' */
/** @import { Watch, Watched } from '../deals/watching/watch.js' */
/** @import { Upload } from '../networks/network.js' */
/** @import { Transaction } from '../platform/db/commit.js' */

/** @typedef {{ channelId: string, uploads: Upload[], formats?: [string, string | null][] }} Listed */

/**
 * @param {Transaction} tx
 * @param {{ watched: Watched<Standing>, change: Partial<Watch> }[]} changes at most one for each deal
 * @param {number} now
 */
export async function changeWatches(tx, changes, now) {
  const deals = changes.map(({ watched: { deal: was, network, watch }, change }) => ({
    was,
    draft: { ...was, watches: { ...was.watches, [network.name]: { ...watch, ...change } } },
  }));
  const moves = await saveStandings(tx, deals, { by: 'service', now, cause: 'reading' });
  tx.touch('read', [...new Set(moves.map(({ is }) => String(is?.collectionId)))]);
}

/** @type {(tx: Transaction, deal: Standing, upload: Upload, now: number) => Promise<void>} */
async function attach(tx, { collectionId, id: deal, terms, creator }, { video, title }, now) {
  try {
    await attachVideo(tx, { id: collectionId, deal, video, by: 'service', now });
  } catch (error) {
    // A full collection is refused before anything is written, and must not hold up the others.
    if (error instanceof Problem && error.code === 'too_large') return;
    throw error;
  }
  const data = { creator: terms.creator ?? null, creatorName: creator?.name, title };
  await appendEvents(tx, [{ collectionId, type: 'deal.live', at: now, video, deal, data }]);
}

/**
 * Where the uploads go among the deals of one collection.
 * @param {Transaction} tx
 * @param {Watched<Standing>[]} watching
 * @param {Listed} listed
 */
async function placeAmong(tx, watching, { channelId, uploads, formats }) {
  const from = Math.min(...watching.map(uploadsCountFrom));
  const { collectionId } = watching[0].deal;
  const windows = await windowTable.get(
    tx,
    uploads.flatMap(({ video, publishedAt }) =>
      publishedAt >= from ? { collectionId, videoId: video } : [],
    ),
  );
  const terms = await termsOfDeals(
    tx,
    watching.map(({ deal }) => deal),
  );
  const stored = await loadVideos(
    tx,
    terms.flatMap(({ videos }) => videos),
  );
  const watchers = watching.map((watched, place) => ({
    ...watched,
    videos: terms[place].videos
      .filter((id) => networkOf(id) === watched.network)
      .map((id) => storedVideo(stored, id)),
  }));
  const known = new Map(formats);
  for (const { video, format } of watching.flatMap(({ watch }) => watch.suggestions))
    if (format) known.set(video, format);
  return placeUploads(watchers, {
    channelId,
    uploads: uploads.toSorted((a, b) => a.publishedAt - b.publishedAt),
    held: new Set(windows.map(({ videoId }) => videoId)),
    formats: known,
  });
}

/**
 * Works out where the uploads go, and stores nothing.
 * @param {Transaction} tx
 * @param {Watched<Standing>[]} watching
 * @param {Listed} listed
 */
export async function placeListing(tx, watching, listed) {
  const places = [];
  for (const some of groupBy(watching, ({ deal }) => deal.collectionId).values())
    places.push(...(await placeAmong(tx, some, listed)));
  return places;
}

/**
 * @param {Transaction} tx
 * @param {Awaited<ReturnType<typeof placeListing>>} places
 * @param {{ at: number, now: number }} times `at` is when the uploads were listed
 * @param {Pick<Watch, 'channelId' | 'title'>} [channel] what its network calls the account
 */
export async function storePlaces(tx, places, { at, now }, channel) {
  const changes = places.map(({ watcher, found, suggestions, contested }) => ({
    watched: watcher,
    change: {
      // So that no alert tells of an upload which is ruled out once the others have joined.
      suggestions:
        found.length > 0 && found.length === awaitedOn(watcher.deal, watcher.network)
          ? suggestions.filter(isFit)
          : suggestions,
      found: [...(watcher.watch.found ?? []), ...found.map(({ video }) => video)],
      contested,
      lookedAt: at,
      ...channel,
    },
  }));
  await changeWatches(tx, changes, now);
  for (const { watcher, found } of places)
    for (const upload of found) await attach(tx, watcher.deal, upload, now);
}
