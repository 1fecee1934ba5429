// The three calls of a lookup.
import { filterFor, idsPerCall } from '../networks/readers.js';

/** @import { Answer } from '../networks/network.js' */
/** @import { Refresher } from '../tracking/refresher.js' */
/** @import { Result } from './lookup.js' */
/** @import { SeenUpload } from './usable-uploads.js' */

/**
 * Those that everyone can watch, and that are neither upcoming nor on air.
 * @param {Map<string, Answer>} answers
 * @returns {SeenUpload[]}
 */
function publishedUploads(answers) {
  return [...answers].flatMap(([video, { counts, details, isOnAir }]) => {
    if (details?.status !== 'public' || details.blocked) return [];
    if (details.startedAt === null || isOnAir) return [];
    const { title, format, startedAt } = details;
    return { video, title, format, publishedAt: startedAt, views: counts?.views ?? null };
  });
}

/**
 * @param {Refresher} refresher
 * @param {string} name a channel, as a deal's term stores it
 * @returns {Promise<Result | null>} null if a call could not be booked, or failed
 */
export async function readChannel({ forLookup }, name) {
  const channels = await forLookup('channels', (client) => client.channels(filterFor(name)));
  if (!channels) return null;
  if (channels.length === 0) return { state: 'missing' };

  const [{ id, title, handle = null, uploads: playlist }] = channels;
  /** @type {(uploads: SeenUpload[]) => Result} */
  const foundWith = (uploads) => ({ state: 'found', channel: { id, title, handle, uploads } });
  if (!playlist) return foundWith([]);

  const page = await forLookup('playlistItems', (client) => client.uploads(playlist));
  if (!page) return null;
  const ids = [...new Set(page.uploads.map(({ video }) => video))].slice(0, idsPerCall);
  if (ids.length === 0) return foundWith([]);

  const answers = await forLookup('videos', (client) => client.fetch('videos', ids));
  return answers && foundWith(publishedUploads(answers));
}
