// What the trail tells of deals that were removed by hand, and of those entered in their place.
import { nameKey } from '../platform/text.js';

/** @import { Correction, DealEntry } from './correction-queries.js' */
/** @import { Terms } from './terms.js' */

/** @typedef {Pick<Correction, 'from' | 'to'>} Change */
/** @typedef {{ terms: Terms, changes: Change[] }} Removed its last terms, and its changes by hand */

/** How many of a removed deal's changes pass to the one that takes its place. */
const MOST_CHANGES = 100;

/** @param {Terms} terms */
const nameOf = ({ creator, id }) => nameKey(creator ?? id);

/**
 * A deal that is entered by hand corrects a removed one with the same video or creator, and takes
 * over that one's corrections. `findRemoved` gives the removed deal that new terms would bring
 * back: by a video that it once had, or by name if either has none.
 * @param {DealEntry[]} entries oldest first
 * @returns {{ corrections: Correction[], findRemoved: (terms: Terms) => Terms | undefined }}
 */
export function followRemovals(entries) {
  /** @type {Map<string, { inherited: Change[], own: Change[] }>} */
  const live = new Map();
  /** @type {Map<string, Removed>[]} */
  const [byVideo, byName, bookedByName] = [new Map(), new Map(), new Map()];
  /** @param {Terms} terms */
  const withVideoOf = ({ videos }) => videos.map((video) => byVideo.get(video)).find(Boolean);

  /** @param {Removed} removed */
  function add(removed) {
    const { terms, changes } = removed;
    for (const { videos } of [terms, ...changes.map(({ from }) => from)]) {
      for (const video of videos ?? []) byVideo.set(video, removed);
      if (videos?.length === 0) bookedByName.set(nameOf(terms), removed);
    }
    byName.set(nameOf(terms), removed);
  }

  for (const { action, dealId, byHand, from, to } of entries) {
    const history = live.get(dealId) ?? { inherited: [], own: [] };
    live.set(dealId, history);
    if (action === 'deal.changed') history.own.push({ from, to });
    else if (action === 'deal.created') {
      const terms = /** @type {Terms} */ (to);
      const removed = withVideoOf(terms) ?? byName.get(nameOf(terms));
      if (removed) history.inherited = [...removed.changes, { from: removed.terms, to }];
    } else {
      live.delete(dealId);
      const changes = [...history.inherited, ...history.own].slice(-MOST_CHANGES);
      if (byHand) add({ terms: /** @type {Terms} */ (from), changes });
    }
  }
  return {
    corrections: [...live].flatMap(([dealId, { inherited }]) =>
      inherited.map((change) => ({ dealId, isSettled: false, byHand: true, ...change })),
    ),
    findRemoved(terms) {
      const noneRemoved = byName.size === 0;
      if (noneRemoved) return undefined;
      const named = terms.videos.length === 0 ? byName : bookedByName;
      return (withVideoOf(terms) ?? named.get(nameOf(terms)))?.terms;
    },
  };
}
