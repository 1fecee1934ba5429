import { outcomeOf } from '../campaign/deals.js';
import { loadCollection } from '../store/collections.js';
import { windows } from '../store/tables.js';
import { held, loadVideos } from '../store/videos.js';

/** @import { Deal } from '../campaign/deals.js' */
/** @import { Collection, Terms } from '../campaign/terms.js' */
/** @import { Video } from '../campaign/video.js' */
/** @import { Queries } from '../store/database.js' */

/** @typedef {{ collection: Collection, videos: Video[], deals: Deal[] }} Campaign */

/**
 * A collection with all that is known of its videos and deals. Call it inside a snapshot.
 * @type {(db: Queries, id: string) => Promise<Campaign>}
 */
export async function loadCampaign(db, id) {
  const { collection } = await loadCollection(db, id);
  const videos = await loadVideos(db, collection.videos);
  return {
    collection,
    videos: collection.videos.map((video) => held(videos, video)),
    deals: await assessDeals(db, collection, collection.deals, videos),
  };
}

/** @type {(db: Queries, collection: Collection, list: Terms[], videos: Map<string, Video>) => Promise<Deal[]>} */
export async function assessDeals(db, { id: collectionId, currency }, list, videos) {
  const keys = list.flatMap((terms) => terms.videos.map((videoId) => ({ collectionId, videoId })));
  const stored = new Map((await windows.get(db, keys)).map((window) => [window.videoId, window]));
  return list.map((terms) => {
    const parts = terms.videos.map((id) => {
      const window = stored.get(id);
      return {
        video: held(videos, id),
        deadline: window?.deadline ?? null,
        figure: window?.figure ?? null,
      };
    });
    return { terms, parts, outcome: outcomeOf(terms, parts, currency) };
  });
}
