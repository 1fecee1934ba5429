import { loadVideoIds, requireCollection } from '../collections/collection-queries.js';
import { costFrom } from '../deals/cost.js';
import { creatorNameOf } from '../deals/deal-names.js';
import { loadDeals, windowTable } from '../deals/deal-queries.js';
import { showDeal } from '../deals/deal.js';
import { standingsById } from '../deals/standing-queries.js';
import { videoUrl } from '../networks/links.js';
import { networkOf } from '../networks/networks.js';
import { pageOf, sliceOf } from '../platform/http/paging.js';
import { DAY, isoOrNull } from '../platform/time.js';
import { engagementRateOf } from '../videos/counts.js';
import {
  MILESTONE_DAYS,
  milestonesOf,
  noFigure,
  showFigure,
  viewsAt,
} from '../videos/milestones.js';
import { showEntry } from '../videos/other-posts.js';
import { loadNeighbours } from '../videos/reading-queries.js';
import { totalsFrom } from '../videos/totals.js';
import { loadVideos } from '../videos/video-queries.js';
import { storedVideo } from '../videos/video.js';
import { costSumsFor, standingFor } from './audiences.js';
import {
  findCreators,
  findDealIds,
  findVideoIds,
  listVideosAtDay,
  sumCreatorsDeals,
} from './list-queries.js';

/** @import { Outline } from '../collections/collection-queries.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Paging } from '../platform/http/paging.js' */
/** @import { Reader } from './audiences.js' */
/** @import { CreatorGroup, Selection } from './list-queries.js' */

/** @typedef {Paging & { id: string, now: number }} PageRequest */

export const EVERY_ROW = { offset: 0, limit: 1e9 };

/** The orders by views at a day, which SQL cannot work out. */
const DAY_ORDERS = new Map(MILESTONE_DAYS.map((day) => [`day${day}`, day]));

/**
 * Some of a collection's videos, loading no others, and the standings of their deals.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {string[]} ids
 * @param {number} now
 */
export async function showVideos(db, collectionId, ids, now) {
  const members = ids.map((videoId) => ({ collectionId, videoId }));
  const windows = await windowTable.get(db, members);
  const holders = new Map(windows.map(({ videoId, dealId }) => [videoId, dealId]));
  const standings = await standingsById(db, collectionId, [...holders.values()]);
  const stored = await loadVideos(db, ids);
  const videos = ids.map((id) => storedVideo(stored, id));
  const moments = videos.flatMap(({ id, startedAt }) =>
    milestonesOf(startedAt).map((moment) => ({ videoId: id, moment })),
  );
  const neighbours = await loadNeighbours(db, moments);
  let index = 0;
  const rows = videos.map((video) => {
    const { id, title, channelId, channelTitle, status, views, likes, comments } = video;
    const deal = standings.get(holders.get(id) ?? '');
    const upcoming = status === 'public' || status === 'unlisted';
    const figures = milestonesOf(video.startedAt).map((moment) =>
      viewsAt(moment, neighbours[index++], video, now),
    );
    const viewsAtDay = Object.fromEntries(
      MILESTONE_DAYS.map((day, place) => [
        day,
        showFigure(figures[place] ?? noFigure(upcoming ? 'pending' : 'unknown')),
      ]),
    );
    return {
      id,
      url: videoUrl(id),
      title,
      channelId,
      channelTitle,
      publishedAt: isoOrNull(video.publishedAt),
      status,
      format: video.format,
      views,
      likes,
      comments,
      engagementRate: engagementRateOf(video),
      readAt: isoOrNull(video.readAt),
      viewsAtDay,
      deal: deal?.id ?? null,
      creator: deal?.terms.creator ?? null,
      network: networkOf(id).name,
      entered: showEntry(video),
    };
  });
  return { rows, standings };
}

/**
 * @param {Queries} db
 * @param {string} id the collection's
 * @param {Selection} selection
 * @param {{ day: number, now: number }} when
 */
async function findVideosByDay(db, id, { search, descending, offset, limit }, { day, now }) {
  const videos = await listVideosAtDay(db, id, search, day);
  const known = videos.flatMap((video) => {
    if (video.startedAt === null) return [];
    const { views } = viewsAt(video.startedAt + day * DAY, video.neighbours, video, now);
    return views === null ? [] : { id: video.id, views };
  });
  known.sort((a, b) => (descending ? b.views - a.views : a.views - b.views));
  const ids = [...new Set([...known, ...videos].map((video) => video.id))];
  return { ids: ids.slice(offset, offset + limit), total: ids.length };
}

/**
 * Some rows of a collection's list of videos, and how many it has in all. So for its deals and its
 * creators below.
 * @param {Queries} db
 * @param {Outline} outline
 * @param {Selection} selection
 * @param {number} now
 */
export async function listVideos(db, outline, selection, now) {
  const day = DAY_ORDERS.get(selection.order ?? '');
  const { ids, total } = day
    ? await findVideosByDay(db, outline.id, selection, { day, now })
    : await findVideoIds(db, outline, selection);
  return { rows: (await showVideos(db, outline.id, ids, now)).rows, total };
}

/**
 * @param {Queries} db
 * @param {Outline} outline
 * @param {Selection} selection
 * @param {Pick<Reader, 'prices'>} [reader]
 */
export async function listDeals(db, outline, selection, reader = {}) {
  const { ids, total } = await findDealIds(db, outline, selection);
  const standings = await standingsById(db, outline.id, ids);
  const inOrder = ids.flatMap((id) => standings.get(id) ?? []);
  const seen = inOrder.map((deal) => standingFor(reader, deal));
  return { rows: (await loadDeals(db, seen)).map(showDeal), total };
}

/**
 * A creator's name is spelt as in their first deal, or else it is their channel's.
 * @param {Queries} db
 * @param {Outline} outline
 * @param {CreatorGroup[]} groups
 * @param {Pick<Reader, 'prices'>} reader
 */
export async function showCreators(db, outline, groups, reader) {
  const deals = await sumCreatorsDeals(
    db,
    outline,
    groups.map(({ key }) => key),
  );
  const firstDeals = await standingsById(
    db,
    outline.id,
    [...deals.values()].map(({ firstDeal }) => firstDeal),
  );
  return groups.map(({ key, channelTitle, channelIds, videos }) => {
    const { cost = {}, firstDeal = '' } = deals.get(key) ?? {};
    const first = firstDeals.get(firstDeal);
    return {
      creator: (first && creatorNameOf(first)) ?? channelTitle,
      creatorId: first?.creator?.id ?? null,
      channelIds,
      ...totalsFrom(videos),
      ...(outline.dealCount > 0 && { cost: costFrom(costSumsFor(reader, cost), outline.currency) }),
    };
  });
}

/**
 * @param {Queries} db
 * @param {Outline} outline
 * @param {Selection} selection
 * @param {Pick<Reader, 'prices'>} [reader]
 */
export async function listCreators(db, outline, selection, reader = {}) {
  const { groups, total } = await findCreators(db, outline.id, selection);
  return { rows: await showCreators(db, outline, groups, reader), total };
}

/**
 * A page of a list whose cursor is a position.
 * @template Item
 * @param {Paging} paging
 * @param {(slice: Selection) => Promise<Item[]>} find
 */
async function pageAt({ after = '0', limit }, find) {
  return pageOf(
    await find({ offset: Number(after), limit: limit + 1 }),
    limit,
    () => Number(after) + limit,
  );
}

/**
 * @param {Queries} db
 * @param {PageRequest} request
 */
export async function videosPage(db, request) {
  const { id, now } = request;
  const { items, next } = sliceOf(await loadVideoIds(db, id), request);
  return { items: (await showVideos(db, id, items, now)).rows, next };
}

/**
 * @param {Queries} db
 * @param {PageRequest} request
 */
export async function creatorsPage(db, request) {
  const outline = await requireCollection(db, request.id);
  return pageAt(request, async (slice) => (await listCreators(db, outline, slice)).rows);
}

/**
 * @param {Queries} db
 * @param {PageRequest} request
 */
export async function dealsPage(db, request) {
  const outline = await requireCollection(db, request.id);
  const page = await pageAt(request, async (slice) => (await listDeals(db, outline, slice)).rows);
  return { ...page, currency: outline.currency };
}
