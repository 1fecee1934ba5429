import { readText, readTime } from '../reply-values.js';
import { readDescription, readList, readPart } from './reply.js';

/** @import { Channel, Upload } from '../network.js' */

/** @typedef {{ uploads: Upload[], next: string | null }} UploadsPage */

/**
 * @param {string} body
 * @returns {Channel[]}
 */
export function readChannels(body) {
  return readList('channels', body).items.map((entry) => {
    const count = String(readPart(entry, 'statistics')?.videoCount);
    const customUrl = readText(readPart(entry, 'snippet')?.customUrl);
    return {
      id: String(readText(entry.id)),
      title: readText(readPart(entry, 'snippet')?.title),
      videoCount: /^\d{1,15}$/.test(count) ? Number(count) : null,
      uploads: readText(Object(readPart(entry, 'contentDetails')?.relatedPlaylists).uploads),
      // Without the @, it is a custom name from before there were handles.
      ...(customUrl?.startsWith('@') && { handle: customUrl }),
    };
  });
}

/**
 * @param {string} body
 * @returns {UploadsPage}
 */
export function readUploads(body) {
  const { items, nextPageToken } = readList('playlistItems', body);
  const uploads = items.flatMap((entry) => {
    const [snippet, details] = ['snippet', 'contentDetails'].map((name) => readPart(entry, name));
    const video = readText(details?.videoId) ?? '';
    const publishedAt = readTime(details?.videoPublishedAt) ?? readTime(snippet?.publishedAt);
    // A private or deleted video has no owner.
    if (!/^[\w-]{11}$/.test(video) || publishedAt === null || !snippet?.videoOwnerChannelId)
      return [];
    return {
      video,
      title: readText(snippet.title),
      description: readDescription(snippet),
      publishedAt,
    };
  });
  return { uploads, next: readText(nextPageToken) };
}
