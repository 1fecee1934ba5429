// Which of a channel's latest uploads say something about its next one.
import { DAY } from '../platform/time.js';

/**
 * A public upload that is neither upcoming nor on air.
 * @typedef {object} SeenUpload
 * @property {string} video
 * @property {string | null} title
 * @property {string | null} format
 * @property {number} publishedAt for a stream or a premiere, when it started
 * @property {number | null} views null if they are hidden
 */

/** Before this, a count says too little of where it will end. */
export const YOUNGEST_DAYS = 7;
/** After this, it says too little of the channel as it is now. */
export const OLDEST_DAYS = 365;
export const MOST_UPLOADS = 20;

/**
 * Why an upload is left out, if it is.
 * @param {Pick<SeenUpload, 'publishedAt' | 'views'>} upload
 * @param {number} readAt
 */
export function whyUnusable({ publishedAt, views }, readAt) {
  if (readAt - publishedAt < YOUNGEST_DAYS * DAY) return 'young';
  if (readAt - publishedAt > OLDEST_DAYS * DAY) return 'old';
  if (views === null) return 'hidden';
  // After a week, that is more likely a fault in the count. As a logarithm it would swamp the rest.
  return views === 0 ? 'unwatched' : null;
}

/**
 * The newest first.
 * @template {Pick<SeenUpload, 'format' | 'publishedAt' | 'views'>} Upload
 * @param {Upload[]} uploads in any order
 * @param {string} format
 * @param {number} readAt when their views were read
 */
export function usableUploads(uploads, format, readAt) {
  const usable = uploads
    .filter((upload) => upload.format === format && !whyUnusable(upload, readAt))
    .sort((a, b) => b.publishedAt - a.publishedAt);
  return /** @type {(Upload & { views: number })[]} */ (usable.slice(0, MOST_UPLOADS));
}
