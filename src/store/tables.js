import { defineTable } from './table.js';

/** @import { Announced } from '../campaign/deals.js' */
/** @import { Terms } from '../campaign/terms.js' */
/** @import { Counts, Video } from '../campaign/video.js' */
/** @import { Window } from '../campaign/windows.js' */
/** @import { Table } from './table.js' */

/**
 * @typedef {object} CollectionRow
 * @property {string} id
 * @property {string | null} name
 * @property {string | null} currency
 * @property {number} videoCount
 * @property {number} dealCount
 * @property {number} updatedAt
 * @property {Record<string, string> | null} choices how its last sheet was read
 * @property {string[]} videos
 */
/** @typedef {Counts & { videoId: string, at: number, imported: number, goneAt?: number | null, goneUntil?: number | null }} ReadingRow */
/** @typedef {{ collectionId: string, id: string, place: number, announced: Announced, terms: Terms }} DealRow */
/** @typedef {Window & { collectionId: string, videoId: string, dealId: string }} WindowRow */
/** @typedef {{ collectionId: string, id: number, type: string, at: number, video: string | null, deal: string | null, data: Record<string, any> }} EventRow */
/** @typedef {{ eventId: number, messageId: string, attempts: number, dueAt: number, body: string }} DeliveryRow */
/** @typedef {{ id: string, collectionId: string, secretHash: string, label: string | null, showCosts: number, createdAt: number, expiresAt: number | null }} ShareRow */

/** @type {Table<{ name: string, value: any }, 'name'>} */
export const state = defineTable('state', ['name'], { name: 'text', value: 'json' });

/** @type {Table<CollectionRow, 'id'>} */
export const collections = defineTable('collections', ['id'], {
  id: 'text',
  name: 'text',
  currency: 'text',
  videoCount: 'int',
  dealCount: 'int',
  updatedAt: 'int',
  choices: 'json',
  videos: 'json',
});

/** From a video to its collections. @type {Table<{ videoId: string, collectionId: string }, 'videoId' | 'collectionId'>} */
export const members = defineTable('members', ['videoId', 'collectionId'], {
  videoId: 'text',
  collectionId: 'text',
});

/** @type {Table<Video, 'id'>} */
export const videos = defineTable('videos', ['id'], {
  id: 'text',
  status: 'text',
  views: 'int',
  likes: 'int',
  comments: 'int',
  readAt: 'int',
  checkedAt: 'int',
  tier: 'int',
  askedAt: 'int',
  claimedUntil: 'int',
  addedAt: 'int',
  leftAt: 'int',
  detailedAt: 'int',
  goneAt: 'int',
  milestoneAt: 'int',
  oldestAt: 'int',
  purgedFrom: 'int',
  tidyAt: 'int',
  publishedAt: 'int',
  startedAt: 'int',
  publicAt: 'int',
  channelId: 'text',
  channelTitle: 'text',
  title: 'text',
});

/** @type {Table<ReadingRow, 'videoId' | 'at'>} */
export const readings = defineTable('readings', ['videoId', 'at'], {
  videoId: 'text',
  at: 'int',
  views: 'int',
  likes: 'int',
  comments: 'int',
  imported: 'int',
  goneAt: 'int',
  goneUntil: 'int',
});

/** @type {Table<DealRow, 'collectionId' | 'id'>} */
export const deals = defineTable('deals', ['collectionId', 'id'], {
  collectionId: 'text',
  id: 'text',
  place: 'int',
  announced: 'json',
  terms: 'json',
});

/** @type {Table<WindowRow, 'collectionId' | 'videoId'>} */
export const windows = defineTable('windows', ['collectionId', 'videoId'], {
  collectionId: 'text',
  videoId: 'text',
  dealId: 'text',
  deadline: 'int',
  figure: 'json',
});

/** @type {Table<EventRow, 'collectionId' | 'id'>} */
export const events = defineTable('events', ['collectionId', 'id'], {
  collectionId: 'text',
  id: 'int',
  type: 'text',
  at: 'int',
  video: 'text',
  deal: 'text',
  data: 'json',
});

/** @type {Table<DeliveryRow, 'eventId'>} */
export const deliveries = defineTable('deliveries', ['eventId'], {
  eventId: 'int',
  messageId: 'text',
  attempts: 'int',
  dueAt: 'int',
  body: 'text',
});

/** @type {Table<ShareRow, 'id'>} */
export const shares = defineTable('shares', ['id'], {
  id: 'text',
  collectionId: 'text',
  secretHash: 'text',
  label: 'text',
  showCosts: 'int',
  createdAt: 'int',
  expiresAt: 'int',
});
