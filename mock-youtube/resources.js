import { ASPECTS, hash, isUpcoming, shownCountsOf } from './catalogue.js';

/** @import { Channel, Video } from './catalogue.js' */
/** @import { Query } from './queries.js' */

/** @typedef {'videos' | 'batchGetStats' | 'channels' | 'playlistItems'} Method */
/** @typedef {Channel & { videoCount: number }} CountedChannel */
/** @typedef {{ id: string, video: Video, position: number }} PlaylistItem */

/**
 * @template T
 * @typedef {Record<string, (subject: T, now: number, query: Query) => unknown>} Parts
 */

/**
 * How one method shows its subjects.
 * @template T
 * @typedef {object} Shape
 * @property {string} list the reply's `kind`
 * @property {string} item each item's `kind`
 * @property {(subject: T, now: number) => string} etag
 * @property {Parts<T>} parts
 * @property {string[]} ownersParts real parts that need OAuth
 */

const iso = (/** @type {number} */ ms) => new Date(ms).toISOString().replace('.000Z', 'Z');
const nothing = () => undefined;
const uploadsPlaylist = (/** @type {string} */ channelId) => `UU${channelId.slice(2)}`;
const thumbnails = (/** @type {string} */ id) => ({
  default: { url: `https://thumbnails.invalid/${id}.jpg`, width: 120, height: 90 },
});

/**
 * @param {Video} video
 * @param {number} now
 * @param {string} [hidden] what stands for a hidden count; by default it is left out
 */
function statistics(video, now, hidden) {
  const { views, likes, comments } = shownCountsOf(video, now);
  return {
    viewCount: video.hideViews || video.membersOnly ? hidden : String(views),
    likeCount: video.hideLikes ? hidden : String(likes),
    commentCount: video.commentsOff ? hidden : String(comments),
  };
}

/**
 * A stream that is on air has a duration of nothing, and a premiere that is still to come has none.
 * @param {Video} video
 * @param {number} now
 */
function durationOf(video, now) {
  const { live, seconds } = video;
  if (live) return 'P0D';
  if (isUpcoming(video, now)) return undefined;
  const hours = Math.floor(seconds / 3600);
  return `PT${hours ? `${hours}H` : ''}${Math.floor(seconds / 60) % 60}M${seconds % 60}S`;
}

/**
 * Its size is given only if the shape is known, and the query bounds the player.
 * @param {Video} video
 * @param {Query} query
 */
function player({ id, shape }, { maxWidth, maxHeight }) {
  const embedHtml = `<iframe src="https://player.invalid/${id}"></iframe>`;
  const aspect = ASPECTS[shape];
  if (!aspect || !(maxWidth || maxHeight)) return { embedHtml };
  const height = Math.min(Number(maxHeight ?? Infinity), Number(maxWidth ?? Infinity) / aspect);
  return {
    embedHtml,
    embedHeight: String(Math.round(height)),
    embedWidth: String(Math.round(height * aspect)),
  };
}

/** @type {Parts<Video>} */
const VIDEO_PARTS = {
  id: (video) => video.id,
  snippet: (video, now) => ({
    publishedAt: iso(video.publishedAt),
    channelId: video.channelId,
    title: video.title,
    description: video.description,
    thumbnails: thumbnails(video.id),
    channelTitle: video.channelTitle,
    categoryId: '22',
    liveBroadcastContent: isUpcoming(video, now) ? 'upcoming' : video.live ? 'live' : 'none',
  }),
  contentDetails: (video, now) => ({
    duration: durationOf(video, now),
    dimension: '2d',
    definition: 'hd',
    caption: 'false',
    licensedContent: false,
    regionRestriction: video.regionRestriction,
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
    const start = video.actualStartTime ?? (video.live ? video.publishedAt : undefined);
    if (isUpcoming(video, now)) {
      return { scheduledStartTime: iso(start ?? video.publishedAt + 7 * 86_400_000) };
    }
    if (start === undefined) return undefined;
    return { actualStartTime: iso(start), scheduledStartTime: iso(start) };
  },
  paidProductPlacementDetails: ({ paidPromotion }) =>
    paidPromotion === undefined ? undefined : { hasPaidProductPlacement: paidPromotion },
  player: (video, _, query) => player(video, query),
  // Real parts that may be asked for, and that these videos have nothing in.
  localizations: nothing,
  recordingDetails: nothing,
  topicDetails: nothing,
};

/** @type {Parts<Video>} */
const STAT_PARTS = {
  id: (video) => video.id,
  snippet: (video) => ({ publishTime: iso(video.publishedAt) }),
  contentDetails: (video) => ({ duration: `${video.seconds}s` }),
  statistics: (video, now) =>
    video.noStatistics ? undefined : statistics(video, now, video.hiddenAsZero ? '0' : undefined),
};

/** @type {Parts<CountedChannel>} */
const CHANNEL_PARTS = {
  id: (channel) => channel.id,
  snippet: (channel) => ({
    title: channel.title,
    description: 'A simulated channel.',
    customUrl: channel.handle?.toLowerCase(),
    thumbnails: thumbnails(channel.id),
  }),
  statistics: (channel) => ({
    hiddenSubscriberCount: true,
    videoCount: String(channel.videoCount),
  }),
  contentDetails: ({ id }) => ({ relatedPlaylists: { likes: '', uploads: uploadsPlaylist(id) } }),
  brandingSettings: nothing,
  contentOwnerDetails: nothing,
  localizations: nothing,
  status: nothing,
  topicDetails: nothing,
};

/** @type {Parts<PlaylistItem>} */
const PLAYLIST_ITEM_PARTS = {
  id: (item) => item.id,
  snippet: ({ video, position }) => ({
    publishedAt: iso(video.publishedAt),
    channelId: video.channelId,
    title: video.title,
    description: video.description,
    thumbnails: thumbnails(video.id),
    channelTitle: video.channelTitle,
    playlistId: uploadsPlaylist(video.channelId),
    position,
    resourceId: { kind: 'youtube#video', videoId: video.id },
    videoOwnerChannelTitle: video.channelTitle,
    videoOwnerChannelId: video.channelId,
  }),
  contentDetails: ({ video }) => ({ videoId: video.id, videoPublishedAt: iso(video.publishedAt) }),
  status: () => ({ privacyStatus: 'public' }),
};

/**
 * @param {Video} video
 * @param {number} now
 */
const videoEtag = (video, now) => `${video.id}.${shownCountsOf(video, now).views}`;

/**
 * @type {{ videos: Shape<Video>, batchGetStats: Shape<Video>,
 *   channels: Shape<CountedChannel>, playlistItems: Shape<PlaylistItem> }}
 */
export const SHAPES = {
  videos: {
    list: 'youtube#videoListResponse',
    item: 'youtube#video',
    etag: videoEtag,
    parts: VIDEO_PARTS,
    ownersParts: ['brandPartner', 'fileDetails', 'processingDetails', 'suggestions'],
  },
  batchGetStats: {
    list: 'youtube#batchGetStatsResponse',
    item: 'youtube#videoStats',
    etag: videoEtag,
    parts: STAT_PARTS,
    ownersParts: [],
  },
  channels: {
    list: 'youtube#channelListResponse',
    item: 'youtube#channel',
    etag: (channel) => `${channel.id}.${channel.videoCount}`,
    parts: CHANNEL_PARTS,
    ownersParts: ['auditDetails'],
  },
  playlistItems: {
    list: 'youtube#playlistItemListResponse',
    item: 'youtube#playlistItem',
    etag: ({ video, position }) => `${video.id}.${position}`,
    parts: PLAYLIST_ITEM_PARTS,
    ownersParts: [],
  },
};

/**
 * @template {{ id: string }} T
 * @param {Shape<T>} shape
 * @param {T[]} subjects
 * @param {{ parts: string[], query: Query, now: number }} request
 */
export function listResource(shape, subjects, { parts, query, now }) {
  const items = subjects.map((subject) => {
    /** @type {{ etag: string, [part: string]: unknown }} */
    const item = { kind: shape.item, etag: shape.etag(subject, now), id: subject.id };
    for (const part of parts) item[part] = shape.parts[part](subject, now, query);
    return item;
  });
  return {
    kind: shape.list,
    etag: hash(items.map((item) => item.etag).join()).toString(36),
    items,
  };
}
