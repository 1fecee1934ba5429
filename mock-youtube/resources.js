import { countsOf, hash, isUpcoming } from './catalogue.js';

/** @import { Video } from './catalogue.js' */

/** @typedef {'videos' | 'batchGetStats'} Method */
/** @typedef {Record<string, (video: Video, now: number) => unknown>} Parts */

const iso = (/** @type {number} */ ms) => new Date(ms).toISOString().replace('.000Z', 'Z');
const nothing = () => undefined;

/**
 * @param {Video} video
 * @param {number} now
 * @param {string} [hidden] what stands for a hidden count; by default it is left out
 */
function statistics(video, now, hidden) {
  const { views, likes, comments } = countsOf(video, now);
  return {
    viewCount: video.hideViews ? hidden : String(views),
    likeCount: video.hideLikes ? hidden : String(likes),
    commentCount: video.commentsOff ? hidden : String(comments),
  };
}

/** @type {Parts} */
const VIDEO_PARTS = {
  id: (video) => video.id,
  snippet: (video, now) => ({
    publishedAt: iso(video.publishedAt),
    channelId: video.channelId,
    title: video.title,
    description: 'A simulated video. None of its figures are real.',
    thumbnails: {
      default: { url: `https://thumbnails.invalid/${video.id}.jpg`, width: 120, height: 90 },
    },
    channelTitle: video.channelTitle,
    categoryId: '22',
    liveBroadcastContent: isUpcoming(video, now) ? 'upcoming' : 'none',
  }),
  contentDetails: ({ seconds }) => ({
    duration: `PT${Math.floor(seconds / 60)}M${seconds % 60}S`,
    dimension: '2d',
    definition: 'hd',
    caption: 'false',
    licensedContent: false,
    projection: 'rectangular',
  }),
  status: (video) => ({
    uploadStatus: 'processed',
    privacyStatus: video.state === 'unlisted' ? 'unlisted' : 'public',
    license: 'youtube',
    embeddable: true,
    publicStatsViewable: true,
    madeForKids: false,
  }),
  statistics: (video, now) =>
    video.noStatistics ? undefined : { ...statistics(video, now), favoriteCount: '0' },
  liveStreamingDetails(video, now) {
    const start = video.actualStartTime;
    if (isUpcoming(video, now)) {
      return { scheduledStartTime: iso(start ?? video.publishedAt + 7 * 86_400_000) };
    }
    if (start === undefined) return undefined;
    return { actualStartTime: iso(start), scheduledStartTime: iso(start) };
  },
  // Real parts that may be asked for, and that these videos have nothing in.
  brandPartner: nothing,
  fileDetails: nothing,
  localizations: nothing,
  paidProductPlacementDetails: nothing,
  player: nothing,
  processingDetails: nothing,
  recordingDetails: nothing,
  suggestions: nothing,
  topicDetails: nothing,
};

/** @type {Parts} */
const STAT_PARTS = {
  id: (video) => video.id,
  snippet: (video) => ({ publishTime: iso(video.publishedAt) }),
  contentDetails: (video) => ({ duration: `${video.seconds}s` }),
  statistics: (video, now) =>
    video.noStatistics ? undefined : statistics(video, now, video.hiddenAsZero ? '0' : undefined),
};

const SHAPES = {
  videos: { list: 'youtube#videoListResponse', item: 'youtube#video', parts: VIDEO_PARTS },
  batchGetStats: {
    list: 'youtube#batchGetStatsResponse',
    item: 'youtube#videoStats',
    parts: STAT_PARTS,
  },
};

/**
 * @param {Method} method
 * @param {string} part
 */
export function hasPart(method, part) {
  return Object.hasOwn(SHAPES[method].parts, part);
}

/**
 * @param {Method} method
 * @param {Video[]} videos
 * @param {string[]} parts
 * @param {number} now
 */
export function listResource(method, videos, parts, now) {
  const shape = SHAPES[method];
  const items = videos.map((video) => {
    const etag = `${video.id}.${countsOf(video, now).views}`;
    /** @type {{ etag: string, [part: string]: unknown }} */
    const item = { kind: shape.item, etag, id: video.id };
    for (const part of parts) item[part] = shape.parts[part](video, now);
    return item;
  });
  const total = items.length;
  return {
    kind: shape.list,
    etag: hash(items.map((item) => item.etag).join()).toString(36),
    items,
    pageInfo: method === 'videos' ? { totalResults: total, resultsPerPage: total } : undefined,
  };
}
