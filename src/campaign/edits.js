import { Problem, badEntries, noSuchCollection } from '../problems.js';
import { dealNamer, matchDeals } from './deal-identity.js';
import { mergeSheet } from './sheet-merge.js';
import { checkSize } from './terms.js';

/** @import { Sheet } from './sheet-merge.js' */
/** @import { Collection, DraftTerms, Terms } from './terms.js' */

/**
 * A change to one collection, checked as far as it can be without the stored one.
 * @typedef {{ kind: 'put', videos: string[], name?: string | null, currency?: string | null, deals?: DraftTerms[] }
 *   | { kind: 'sheet', sheet: Sheet, name?: string }
 *   | { kind: 'addVideos', videos: string[] }
 *   | { kind: 'removeVideo', video: string }
 *   | { kind: 'putDeal', deal: Terms }
 *   | { kind: 'removeDeal', deal: string }
 *   | { kind: 'remove' }} Edit
 */

/** @typedef {{ collection: Collection | null, changes?: unknown }} Edited */

/**
 * @param {string} id
 * @param {Collection | null} stored
 * @param {Edit} edit
 * @returns {Edited}
 */
export function applyEdit(id, stored, edit) {
  const base = stored ?? { id, name: null, currency: null, videos: [], deals: [] };
  if (edit.kind === 'put') {
    const { name = base.name, currency = base.currency, videos } = edit;
    const deals = edit.deals ? withIds(edit.deals, base.deals) : base.deals;
    return complete({ id, name, currency, videos, deals });
  }
  if (edit.kind === 'sheet') {
    const { changes, currency, videos, deals } = mergeSheet(stored, edit.sheet);
    return { ...complete({ id, name: edit.name ?? base.name, currency, videos, deals }), changes };
  }
  if (!stored) throw noSuchCollection(id);
  switch (edit.kind) {
    case 'addVideos':
      return complete({ ...stored, videos: [...stored.videos, ...edit.videos] });
    case 'removeVideo':
      return complete({ ...stored, videos: without(stored, edit.video) });
    case 'putDeal':
      return complete({ ...stored, deals: withDeal(stored.deals, edit.deal) });
    case 'removeDeal': {
      const deals = stored.deals.filter((deal) => deal.id !== edit.deal);
      if (deals.length < stored.deals.length) return complete({ ...stored, deals });
      throw new Problem(
        'deal_not_found',
        `Collection "${id}" has no deal "${edit.deal}". GET its /deals for their ids.`,
      );
    }
    case 'remove':
      return { collection: null };
  }
}

/** @type {(collection: Collection) => Edited} */
function complete(collection) {
  const { deals } = collection;
  const videos = [...new Set([...collection.videos, ...deals.flatMap((deal) => deal.videos)])];
  checkSize(videos.length, deals.length);
  return { collection: { ...collection, videos, deals: deals.map(canonical) } };
}

/**
 * One order of fields, so that equal terms are equal JSON and give the same ETag.
 * @param {Terms} terms
 * @returns {Terms}
 */
function canonical(terms) {
  const { id, creator, videos, fee, cpm, cap, guaranteedViews, windowDays, expectedVideos } = terms;
  const starts = Object.entries(terms.startsAt ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  const startsAt = starts.length > 0 ? Object.fromEntries(starts) : undefined;
  const agreed = terms.agreed && {
    views: terms.agreed.views,
    owed: terms.agreed.owed,
    note: terms.agreed.note,
  };
  return {
    id,
    creator,
    videos,
    fee,
    cpm,
    cap,
    guaranteedViews,
    windowDays,
    startsAt,
    expectedVideos,
    agreed,
  };
}

/**
 * A deal without an id takes that of the stored deal it stands for, so a repeated PUT changes nothing.
 * @type {(drafts: DraftTerms[], stored: Terms[]) => Terms[]}
 */
function withIds(drafts, stored) {
  const { matches, ambiguous } = matchDeals(drafts, stored);
  const given = new Set(drafts.map((draft) => draft.id));
  const name = dealNamer([...stored, ...drafts].flatMap((deal) => deal.id ?? []));
  /** Tells one creator's booked deals apart. @type {(index: number) => string | undefined} */
  const byPlace = (index) => {
    const there = stored[index];
    const alike = there && ambiguous.has(index) && there.creator === drafts[index].creator;
    return alike && !given.has(there.id) ? there.id : undefined;
  };
  for (const match of matches) given.add(match?.id);
  return drafts.map((draft, index) => ({
    ...draft,
    id: draft.id ?? matches[index]?.id ?? byPlace(index) ?? name(draft),
  }));
}

/** @type {(deals: Terms[], deal: Terms) => Terms[]} */
function withDeal(deals, deal) {
  const others = deals.filter((other) => other.id !== deal.id);
  const holders = new Map(
    others.flatMap((other) => other.videos.map((video) => [video, other.id])),
  );
  const errors = deal.videos.flatMap((value, index) =>
    holders.has(value)
      ? {
          pointer: `/videos/${index}`,
          value,
          reason: `this video is already in deal "${holders.get(value)}"`,
        }
      : [],
  );
  if (errors.length > 0) throw badEntries('invalid_body', errors);
  return others.length === deals.length
    ? [...deals, deal]
    : deals.map((old) => (old.id === deal.id ? deal : old));
}

/** @type {(collection: Collection, video: string) => string[]} */
function without({ id, videos, deals }, video) {
  if (!videos.includes(video))
    throw new Problem('video_not_found', `Collection "${id}" does not hold video ${video}.`);
  const holder = deals.find((deal) => deal.videos.includes(video));
  if (!holder) return videos.filter((other) => other !== video);
  throw new Problem(
    'video_in_deal',
    `Deal "${holder.id}" holds video ${video}. Take it out of the deal first.`,
  );
}
