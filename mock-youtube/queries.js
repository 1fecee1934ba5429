import { VIDEO_ID } from './catalogue.js';
import { readFields } from './fields.js';
import { inventForHandle, inventForId } from './histories.js';
import { BAD_REQUESTS } from './refusals.js';
import { listResource, SHAPES } from './resources.js';

/** @import { Method } from './resources.js' */
/** @import { World } from './world.js' */

/** @typedef {Record<string, string | string[] | undefined>} Query */
/** @typedef {{ code: number, body: object }} Answer */
/** @typedef {{ method: Method, ids: string[], parts: string[], query: Query, now: number }} Request */

const MAX_IDS = 50;
const MAX_RESULTS = 50;
const SAMPLE_ID = 'mock-sample';

/** @type {Record<Method, string[]>} */
const FILTERS = {
  videos: ['id'],
  batchGetStats: ['id'],
  channels: ['id', 'forHandle', 'forUsername'],
  playlistItems: ['playlistId'],
};

const LISTS = {
  videos: listVideos,
  batchGetStats: listVideos,
  channels: listChannels,
  playlistItems: listUploads,
};

/**
 * A list parameter may be repeated, comma-separated, or both. Empty entries count.
 * @param {Query[string]} value
 */
const listOf = (value) => (value === undefined ? [] : String(value).split(','));

/**
 * The ids, handle, username or playlist that a query names.
 * @param {Method} method
 * @param {Query} query
 */
export function askedFor(method, query) {
  const filter = FILTERS[method].find((name) => query[name] !== undefined);
  if (filter === undefined) return [];
  return filter === 'id' ? listOf(query.id) : [String(query[filter])];
}

/**
 * What the API says to a query whose key and quota are in order.
 * @param {World} world
 * @param {Method} method
 * @param {string[]} ids what it asks for
 * @param {Query} query
 * @returns {Answer}
 */
export function answerQuery(world, method, ids, query) {
  const parts = listOf(query.part).map((part) => part.trim());
  const request = { method, ids, parts, query, now: world.now() };
  const refusal = checkRequest(request);
  if (refusal) return method === 'batchGetStats' ? BAD_REQUESTS.invalidArgument : refusal;

  const fields = String(query.fields ?? '');
  const trim = fields ? readFields(method, fields) : undefined;
  if (fields && !trim) return BAD_REQUESTS.badFields(fields);
  const answer = LISTS[method](world, request);
  return trim && answer.code === 200 ? { code: 200, body: trim(answer.body) } : answer;
}

/** @param {World} world */
export function sampleReply(world) {
  const request = { parts: ['statistics'], query: {}, now: world.now() };
  const list = listResource(SHAPES.videos, [world.video(SAMPLE_ID)], request);
  return { code: 200, body: { ...list, pageInfo: { totalResults: 1, resultsPerPage: 1 } } };
}

/** @param {Request} request */
function checkRequest({ method, ids, parts, query }) {
  const filters = FILTERS[method].filter((name) => query[name] !== undefined);
  if (filters.length === 0) {
    return BAD_REQUESTS.noFilter(
      method === 'videos' ? ['myRating', 'id', 'chart'] : FILTERS[method],
    );
  }
  if (filters.length > 1) return BAD_REQUESTS.severalFilters(filters);
  if (ids.length > MAX_IDS) return BAD_REQUESTS.tooManyIds;
  if (parts.length === 0) return BAD_REQUESTS.noPart;
  const shape = SHAPES[method];
  const refused = parts.find((part) => !Object.hasOwn(shape.parts, part));
  if (refused === undefined) return undefined;
  return shape.ownersParts.includes(refused)
    ? BAD_REQUESTS.ownersPart
    : BAD_REQUESTS.unknownPart(refused);
}

/**
 * @param {World} world
 * @param {Request} request
 * @returns {Answer}
 */
function listVideos(world, request) {
  const { method, ids, now } = request;
  const videos = ids
    .filter((id) => VIDEO_ID.test(id))
    .map(world.video)
    .filter((video) => world.isReturned(video, now));
  if (world.state.reversed) videos.reverse();
  if (method === 'batchGetStats') {
    return { code: 200, body: listResource(SHAPES.batchGetStats, videos, request) };
  }
  const pageInfo = { totalResults: videos.length, resultsPerPage: videos.length };
  return { code: 200, body: { ...listResource(SHAPES.videos, videos, request), pageInfo } };
}

/**
 * @param {World} world
 * @param {Request} request
 */
function listChannels(world, request) {
  const { ids, query, now } = request;
  const { channels, reversed } = world.state;
  const kind = query.forHandle === undefined ? 'username' : 'handle';
  if (query.forHandle !== undefined) inventForHandle(world, ids[0]);
  if (query.id !== undefined) for (const id of ids) inventForId(world, id);
  const found = ids.flatMap(
    (id) => (query.id === undefined ? channels.find(kind, id) : channels.get(id)) ?? [],
  );
  return onePage(found, query, (page) => {
    const counted = page.map((channel) => ({
      ...channel,
      videoCount: channel.videoCount ?? world.publicUploads(channel.id, now).length,
    }));
    const list = listResource(SHAPES.channels, reversed ? counted.reverse() : counted, request);
    return found.length === 0 ? { ...list, items: undefined } : list;
  });
}

/**
 * @param {World} world
 * @param {Request} request
 */
function listUploads(world, request) {
  const { query, now } = request;
  const [playlistId] = request.ids;
  const ids = playlistId.startsWith('UU')
    ? world.publicUploads(`UC${playlistId.slice(2)}`, now)
    : [];
  if (ids.length === 0) return BAD_REQUESTS.noPlaylist;
  const videos = ids.reverse().map(world.video);
  videos.sort((a, b) => b.publishedAt - a.publishedAt);
  return onePage(videos, query, (page, start) => {
    const items = page.map((video, n) => ({
      id: Buffer.from(`${playlistId}.${video.id}`).toString('base64url'),
      video,
      position: start + n,
    }));
    if (world.state.reversed) items.reverse();
    return listResource(SHAPES.playlistItems, items, request);
  });
}

/**
 * Answers with the page that `maxResults` and `pageToken` choose.
 * @template T
 * @param {T[]} all
 * @param {Query} query
 * @param {(page: T[], start: number) => object} show
 * @returns {Answer}
 */
function onePage(all, query, show) {
  const maxResults = String(query.maxResults ?? 5);
  const size = /^\d+$/.test(maxResults) ? Number(maxResults) : Infinity;
  if (size > MAX_RESULTS) return BAD_REQUESTS.badMaxResults(maxResults);
  const token = /^from-(\d+)$/.exec(String(query.pageToken || 'from-0'));
  if (!token) return BAD_REQUESTS.badPageToken;
  const start = Number(token[1]);
  const end = start + size;
  const body = {
    ...show(all.slice(start, end), start),
    nextPageToken: end < all.length ? `from-${end}` : undefined,
    prevPageToken: start > 0 ? `from-${Math.max(0, start - size)}` : undefined,
    pageInfo: { totalResults: all.length, resultsPerPage: size },
  };
  return { code: 200, body };
}
