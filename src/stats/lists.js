import { groupByCreator } from '../campaign/creators.js';
import { costOf, showDeal } from '../campaign/deals.js';
import { showEvent } from '../campaign/events.js';
import { videoUrl } from '../campaign/links.js';
import {
  MILESTONE_DAYS,
  milestonesOf,
  noFigure,
  showFigure,
  viewsAt,
} from '../campaign/milestones.js';
import { iso, isoOrNull } from '../campaign/time.js';
import { engagementRateOf, totalsOf } from '../campaign/totals.js';
import { noSuchCollection } from '../problems.js';
import { findOutline, listCollections, loadCollection } from '../store/collections.js';
import { listEvents } from '../store/events.js';
import { loadNeighbours } from '../store/readings.js';
import { held, loadVideos } from '../store/videos.js';
import { assessDeals, loadCampaign } from './campaign.js';

/** @import { Collection } from '../campaign/terms.js' */
/** @import { Video } from '../campaign/video.js' */
/** @import { Queries } from '../store/database.js' */
/** @import { Campaign } from './campaign.js' */

/** @typedef {{ id: string, after?: string, limit: number, now: number }} PageRequest */

/**
 * @template T
 * @param {T[]} found up to one more than a page
 * @param {number} limit
 * @param {(last: T) => string | number} cursorOf
 */
export function pageOf(found, limit, cursorOf) {
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? String(cursorOf(items[limit - 1])) : null };
}

/** For lists in the collection's own order, whose cursor is a position. @type {<T>(all: T[], request: PageRequest) => { items: T[], next: string | null }} */
function sliceOf(all, { after = '0', limit }) {
  const end = Number(after) + limit;
  return pageOf(all.slice(Number(after), end + 1), limit, () => end);
}

/**
 * @param {Queries} db
 * @param {Collection} collection
 * @param {Video[]} videos
 * @param {number} now
 */
export async function showVideos(db, collection, videos, now) {
  const holders = new Map(
    collection.deals.flatMap((deal) => deal.videos.map((video) => [video, deal])),
  );
  const moments = videos.flatMap(({ id, startedAt }) =>
    milestonesOf(startedAt).map((moment) => ({ videoId: id, moment })),
  );
  const neighbours = await loadNeighbours(db, moments);
  let index = 0;
  return videos.map((video) => {
    const { id, title, channelId, channelTitle, status, views, likes, comments } = video;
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
      views,
      likes,
      comments,
      engagementRate: engagementRateOf(video),
      readAt: isoOrNull(video.readAt),
      viewsAtDay,
      deal: holders.get(id)?.id ?? null,
      creator: holders.get(id)?.creator ?? null,
    };
  });
}

/** @param {Campaign} campaign @param {import('../campaign/creators.js').Creator[]} [groups] some of its creators */
export const showCreators = (
  { collection, videos, deals },
  groups = groupByCreator(videos, deals),
) =>
  groups.map((group) => ({
    creator: group.creator,
    channelIds: [...new Set(group.videos.flatMap((video) => video.channelId ?? []))],
    ...totalsOf(group.videos),
    ...(deals.length > 0 && { cost: costOf(group.deals, collection.currency) }),
  }));

/** @param {Queries} db @param {PageRequest} request */
export async function videosPage(db, request) {
  const { collection } = await loadCollection(db, request.id);
  const { items, next } = sliceOf(collection.videos, request);
  const videos = await loadVideos(db, items);
  return {
    items: await showVideos(
      db,
      collection,
      items.map((id) => held(videos, id)),
      request.now,
    ),
    next,
  };
}

/** @param {Queries} db @param {PageRequest} request */
export async function creatorsPage(db, request) {
  const campaign = await loadCampaign(db, request.id);
  const { items, next } = sliceOf(groupByCreator(campaign.videos, campaign.deals), request);
  return { items: showCreators(campaign, items), next };
}

/** @param {Queries} db @param {PageRequest} request */
export async function dealsPage(db, request) {
  const { collection } = await loadCollection(db, request.id);
  const { items, next } = sliceOf(collection.deals, request);
  const videos = await loadVideos(
    db,
    items.flatMap((terms) => terms.videos),
  );
  return {
    items: (await assessDeals(db, collection, items, videos)).map(showDeal),
    next,
    currency: collection.currency,
  };
}

/** @param {Queries} db @param {Omit<PageRequest, 'now'>} request */
export async function eventsPage(db, { id, after = '0', limit }) {
  if (!(await findOutline(db, id))) throw noSuchCollection(id);
  return pageOf(
    (await listEvents(db, id, Number(after), limit + 1)).map(showEvent),
    limit,
    (event) => event.id,
  );
}

/** @param {Queries} db @param {{ after?: string, limit: number }} request */
export async function collectionsPage(db, { after = '', limit }) {
  const rows = await listCollections(db, after, limit + 1);
  return pageOf(
    rows.map((row) => ({ ...row, updatedAt: iso(row.updatedAt) })),
    limit,
    (row) => row.id,
  );
}
