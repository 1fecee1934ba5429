import { isDeepStrictEqual } from 'node:util';

/** @import { Collection, Terms } from './terms.js' */

/** @typedef {{ id: string, creator: string | null }} DealName */
/** @typedef {{ from: unknown, to: unknown }} Change null stands for a term that is not set */

/**
 * @typedef {object} Changes
 * @property {{ videos: string[], deals: DealName[] }} added
 * @property {{ deals: (DealName & { terms: Record<string, Change> })[], currency: Change | null }} changed
 * @property {{ videos: string[], deals: DealName[] }} removed
 */

/**
 * @param {Pick<Collection, 'videos' | 'deals' | 'currency'>} before
 * @param {Pick<Collection, 'videos' | 'deals' | 'currency'>} after
 * @returns {Changes}
 */
export function changesBetween(before, after) {
  /** @param {Terms} terms */
  const nameOf = ({ id, creator }) => ({ id, creator: creator ?? null });
  /** @param {typeof before} one @param {typeof before} other */
  const onlyIn = (one, other) => {
    const videos = new Set(other.videos);
    const ids = new Set(other.deals.map(({ id }) => id));
    return {
      videos: one.videos.filter((video) => !videos.has(video)),
      deals: one.deals.filter(({ id }) => !ids.has(id)).map(nameOf),
    };
  };
  const held = new Map(before.deals.map((deal) => [deal.id, deal]));
  const deals = after.deals.flatMap((deal) => {
    const old = held.get(deal.id) ?? deal;
    const terms = Object.keys({ ...old, ...deal })
      .map(
        (field) =>
          /** @type {const} */ ([
            field,
            { from: Reflect.get(old, field) ?? null, to: Reflect.get(deal, field) ?? null },
          ]),
      )
      .filter(([, { from, to }]) => !isDeepStrictEqual(from, to));
    return terms.length > 0 ? [{ ...nameOf(deal), terms: Object.fromEntries(terms) }] : [];
  });
  const currency =
    before.currency === after.currency ? null : { from: before.currency, to: after.currency };
  return {
    added: onlyIn(after, before),
    changed: { deals, currency },
    removed: onlyIn(before, after),
  };
}
