// A video that the service found stays in its deal until its user has shown that they know of it.
import { groupBy } from '../platform/lists.js';

/** @import { Terms } from '../deals/terms.js' */

/** @typedef {{ collectionId: string, videoId: string, dealId: string }} Find one that no edit has named yet */

/**
 * The stored deals as the sender of an edit last saw them: without the finds that it does not name.
 * @param {Terms[]} stored
 * @param {Find[]} finds
 * @param {string[]} named the videos of the edit
 */
export function withoutFinds(stored, finds, named) {
  if (finds.length === 0) return stored;
  const hidden = new Set(finds.map(({ videoId }) => videoId));
  for (const video of named) hidden.delete(video);
  return stored.map((deal) => ({
    ...deal,
    videos: deal.videos.filter((video) => !hidden.has(video)),
  }));
}

/**
 * Puts back into edited deals the finds that the edit has placed nowhere.
 * @param {Terms[]} edited
 * @param {Terms[]} stored
 * @param {Find[]} finds
 * @returns {{ deals: Terms[], kept: Find[] }} the other finds are known now, or have gone with their deal
 */
export function withFinds(edited, stored, finds) {
  if (finds.length === 0) return { deals: edited, kept: [] };
  const placed = new Set(edited.flatMap(({ videos }) => videos));
  const unplaced = groupBy(
    finds.filter(({ videoId }) => !placed.has(videoId)),
    ({ dealId }) => dealId,
  );
  const storedVideos = new Map(stored.map(({ id, videos }) => [id, videos]));
  const deals = edited.map((deal) => {
    const own = unplaced.get(deal.id);
    if (!own) return deal;
    const all = new Set([...deal.videos, ...own.map(({ videoId }) => videoId)]);
    const inStoredOrder = storedVideos.get(deal.id)?.filter((video) => all.has(video)) ?? [];
    return { ...deal, videos: [...new Set([...inStoredOrder, ...all])] };
  });
  return { deals, kept: edited.flatMap(({ id }) => unplaced.get(id) ?? []) };
}
