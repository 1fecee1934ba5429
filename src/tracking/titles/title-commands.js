// Stores titles, and nothing else that came with them: no count, status or window changes.
import { loadCreators, replaceCreators } from '../../creators/creator-queries.js';
import { windowsOfVideos } from '../../deals/deal-queries.js';
import { relinkDeals } from '../../deals/standing-commands.js';
import { standingTable } from '../../deals/standing-queries.js';
import { watchOn } from '../../deals/watching/watch.js';
import { changeWindows } from '../../deals/windows/review-commands.js';
import { MAIN_NETWORK } from '../../networks/networks.js';
import { touchHolders } from '../../videos/member-queries.js';
import { loadVideos, videoTable } from '../../videos/video-queries.js';
import { changeWatches } from '../placing-commands.js';
import { trackerState } from '../tracker-queries.js';
import { goesByTitle } from './title-queries.js';

/** @import { Transaction } from '../../platform/db/commit.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { Subject, TitleRound } from './round.js' */

/**
 * What YouTube calls a video or a channel now.
 * @typedef {Pick<Video, 'title'> & Partial<Pick<Video, 'channelId' | 'channelTitle'>>} Titles
 */

/**
 * `titles` has each id that was asked for, with null if YouTube left it out.
 * @typedef {(tx: Transaction, keys: string[][], titles: Map<string, Titles | null>, at: number) => Promise<void>} StoreTitles
 */

/**
 * Deals keep a copy of each video's channel, whose title must not outlast the original.
 * @param {Transaction} tx
 * @param {Video[]} videos as they now are
 * @param {number} now
 */
export async function followChannelTitles(tx, videos, now) {
  if (videos.length === 0) return;
  const channels = new Map(
    videos.map(({ id, channelId, channelTitle }) => [id, { channelId, channelTitle }]),
  );
  await changeWindows(
    tx,
    await windowsOfVideos(tx, [...channels.keys()]),
    async (items) =>
      items.map(({ window }) => ({
        ...window,
        video: { ...window.video, ...channels.get(window.videoId) },
      })),
    { by: 'service', now, cause: 'reading' },
  );
}

/**
 * A video that was left out keeps its title until that expires.
 * @type {StoreTitles}
 */
async function storeForVideos(tx, _keys, titles, at) {
  const stored = await loadVideos(tx, titles.keys());
  const videos = [...stored.values()].flatMap((video) => {
    const found = titles.get(video.id);
    // One that is read again since the call was sent must not have its full reading put off.
    if (!found || video.leftAt === null) return [];
    const { title, channelTitle = null, channelId = null } = found;
    // Its channel's id can decide whose deal it is, so one that is known stays.
    return {
      ...video,
      title,
      channelTitle,
      channelId: video.channelId ?? channelId,
      detailedAt: at,
    };
  });
  await videoTable.put(tx, videos);
  const renamed = videos.filter(
    ({ id, channelTitle }) => channelTitle !== stored.get(id)?.channelTitle,
  );
  await followChannelTitles(tx, renamed, at);
  await touchHolders(
    tx,
    'read',
    videos.map(({ id }) => id),
  );
}

/**
 * An upload that was left out loses its title, but stays suggested, since that is a person's to decide.
 * @type {StoreTitles}
 */
async function storeForSuggestions(tx, keys, titles, at) {
  const deals = await standingTable.get(
    tx,
    keys.map(([collectionId, id]) => ({ collectionId, id })),
  );
  const changes = deals.flatMap((deal) => {
    const watched = watchOn(deal, MAIN_NETWORK);
    if (!watched) return [];
    const suggestions = watched.watch.suggestions.map((upload) =>
      titles.has(upload.video)
        ? { ...upload, title: titles.get(upload.video)?.title ?? null }
        : upload,
    );
    return { watched, change: { suggestions } };
  });
  await changeWatches(tx, changes, at);
}

/**
 * A creator whose channel has gone keeps their name, or nobody could tell who was paid.
 * @type {StoreTitles}
 */
async function storeForCreators(tx, keys, titles, at) {
  const stored = await loadCreators(tx, keys.flat());
  const renamed = [...stored.values()].filter(goesByTitle).flatMap((creator) => {
    const name = titles.get(String(creator.channelId))?.title;
    return name && name !== creator.name ? { ...creator, name } : [];
  });
  await replaceCreators(tx, renamed, renamed);
  await relinkDeals(
    tx,
    renamed.map(({ id }) => id),
    { by: 'service', now: at },
  );
}

/** @type {Record<Subject, StoreTitles>} */
const storeFor = {
  videos: storeForVideos,
  suggestions: storeForSuggestions,
  creators: storeForCreators,
};

/**
 * Stores one step of a round, and how far that has come.
 * @param {Transaction} tx
 * @param {{ subject: Subject, keys: string[][], titles: [string, Titles | null][], round: TitleRound, at: number }} step
 */
export async function recordTitles(tx, { subject, keys, titles, round, at }) {
  if (keys.length > 0) await storeFor[subject](tx, keys, new Map(titles), at);
  await trackerState.write(tx, { titleRound: round });
}
