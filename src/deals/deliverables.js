// What a deal awaits, which of its posts is which deliverable, and what is still to come.
import { FORMATS, MAIN_NETWORK, networkOf } from '../networks/networks.js';

/** @import { Network } from '../networks/network.js' */
/** @import { Deliverable, WholeTerms } from './terms.js' */
/** @import { DealSums } from './windows/deal-sums.js' */

/** @typedef {{ terms: WholeTerms, sums: DealSums }} Delivering */

/** What has no link, such as a Story or a newsletter. */
export const OTHER = 'other';

/** Each format that a deliverable can have, with its label. */
export const DELIVERABLE_FORMATS = new Map(
  [...FORMATS].map(([format, { label }]) => [format, label]),
).set(OTHER, 'Other');

/**
 * A post's place among its deal's deliverables.
 * @typedef {object} Place
 * @property {string | null} slot what it can meet: the one deliverable that names it, as `#2`; any of
 *   a format; or, if its format is unknown, any of its network, as `?instagram`. null if there is none
 * @property {boolean | null} counted null if that depends on its format, which is unknown
 */

/** @param {Deliverable} deliverable */
export function isCounted({ format, counted = format !== OTHER }) {
  return counted;
}

/** @param {Deliverable} deliverable */
export function networkOfDeliverable({ format }) {
  return FORMATS.get(format)?.network;
}

/** @type {(deliverables: Deliverable[], format: string, network: Network) => Deliverable | undefined} */
function firstMetBy(deliverables, format, { standsFor }) {
  return (
    deliverables.find((one) => one.format === format) ??
    deliverables.find((one) => one.format === standsFor?.[format])
  );
}

/**
 * @param {WholeTerms} terms
 * @param {{ id: string, format: string | null }} video
 * @param {boolean} isMakeGood it counts toward the guarantee, and meets only a deliverable that names it
 * @returns {Place | null} null without deliverables
 */
export function placeOf({ deliverables }, { id, format }, isMakeGood) {
  if (!deliverables) return null;
  const named = deliverables.findIndex(({ video }) => video === id);
  if (named >= 0)
    return { slot: `#${named}`, counted: isMakeGood || isCounted(deliverables[named]) };
  if (isMakeGood) return { slot: null, counted: true };

  const network = networkOf(id);
  if (format) {
    const met = firstMetBy(deliverables, format, network);
    return met ? { slot: met.format, counted: isCounted(met) } : { slot: null, counted: false };
  }
  const onNetwork = deliverables.filter((one) => networkOfDeliverable(one) === network);
  const vacant = onNetwork.filter(({ video, count = 1 }) => !video || count > 1);
  const verdicts = new Set((vacant.length > 0 ? vacant : onNetwork).map(isCounted));
  if (verdicts.size === 0) return { slot: null, counted: false };
  return { slot: `?${network.name}`, counted: verdicts.size === 1 ? verdicts.has(true) : null };
}

/**
 * The name of the sum of a deal's posts in one slot.
 * @param {string} slot
 */
export function slotSum(slot) {
  return /** @type {const} */ (`in ${slot}`);
}

/**
 * Likewise of those among them that have been public.
 * @param {string} slot
 */
export function liveSum(slot) {
  return /** @type {const} */ (`live in ${slot}`);
}

/**
 * Each of a deal's deliverables, with how many of it are in. A post meets the deliverable that names
 * it, or else the first of its format that has room.
 * @param {Delivering} deal
 * @param {typeof slotSum | typeof liveSum} [sumOf] which posts are in
 */
export function deliveryOf({ terms: { deliverables = [] }, sums }, sumOf = slotSum) {
  const delivery = deliverables.map((deliverable, place) => {
    const { format, count = 1, deliveredAt } = deliverable;
    const slots = [`#${place}`, format, `?${networkOfDeliverable(deliverable)?.name}`];
    return { deliverable, slots, count, delivered: deliveredAt ? count : 0 };
  });
  /** @type {Map<string, number>} */
  const used = new Map();
  for (const turn of [0, 1, 2]) {
    for (const item of delivery) {
      const slot = item.slots[turn];
      const taken = used.get(slot) ?? 0;
      const more = Math.min(item.count - item.delivered, (sums[sumOf(slot)] ?? 0) - taken);
      item.delivered += more;
      used.set(slot, taken + more);
    }
  }
  return delivery;
}

/** @type {(deal: Delivering, test?: (deliverable: Deliverable) => boolean) => number} */
function missingOf(deal, test = () => true) {
  return deliveryOf(deal).reduce(
    (sum, { deliverable, count, delivered }) => sum + (test(deliverable) ? count - delivered : 0),
    0,
  );
}

/**
 * How many videos a deal without deliverables waits for: at least one.
 * @param {WholeTerms} terms
 */
export function videosExpected(terms) {
  return terms.expectedVideos || 1;
}

/**
 * How many of its deliverables, or else of its videos, are still to come.
 * @param {Delivering} deal
 */
export function videosAwaited(deal) {
  const { terms, sums } = deal;
  if (terms.ended) return 0;
  return terms.deliverables
    ? missingOf(deal)
    : Math.max(0, videosExpected(terms) - (sums.videos ?? 0));
}

/**
 * How many deliverables, or else paid videos, were agreed, and how many of those have been public.
 * Ending a deal leaves what it had agreed.
 * @param {Delivering} deal
 */
export function progressOf(deal) {
  const { terms, sums } = deal;
  if (!terms.deliverables) {
    const agreed = Math.max(videosExpected(terms), sums.paidVideos ?? 0);
    return { agreed, delivered: sums.paidPublic ?? 0 };
  }
  const progress = { agreed: 0, delivered: 0 };
  for (const { count, delivered } of deliveryOf(deal, liveSum)) {
    progress.agreed += count;
    progress.delivered += delivered;
  }
  return progress;
}

/**
 * How many deliverables it ended without.
 * @param {Delivering} deal
 */
export function undelivered(deal) {
  return deal.terms.ended ? missingOf(deal) : 0;
}

/**
 * How many of those that are still to come will have a link.
 * @param {Delivering} deal with deliverables
 */
export function postsAwaited(deal) {
  return deal.terms.ended ? 0 : missingOf(deal, ({ format }) => format !== OTHER);
}

/**
 * How many may still come on a network. Without deliverables they are the main network's, unless
 * the deal names no channel there.
 * @param {Delivering} deal
 * @param {Network} network
 */
export function awaitedOn(deal, network) {
  const { deliverables, ended, channel } = deal.terms;
  if (!deliverables) return network === MAIN_NETWORK || !channel ? videosAwaited(deal) : 0;
  return ended ? 0 : missingOf(deal, (one) => networkOfDeliverable(one) === network);
}

/**
 * The format that an upload would be delivered as, and how many of that are awaited.
 * @param {Delivering} deal
 * @param {Network} network
 * @param {string | null} format
 * @returns {{ format: string, awaited: number } | null} null if the deal takes none such
 */
export function openingFor(deal, network, format) {
  const { deliverables, ended } = deal.terms;
  const taken = deliverables ?? [{ format: String(MAIN_NETWORK.usualFormat) }];
  const met = firstMetBy(taken, format ?? network.usualFormat ?? '', network)?.format;
  if (!met) return null;
  if (!deliverables || ended) return { format: met, awaited: videosAwaited(deal) };
  return { format: met, awaited: missingOf(deal, (one) => one.format === met) };
}

/**
 * When the last of its deliverables that have no link was delivered, or 0.
 * @param {WholeTerms} terms
 */
export function lastDeliveredAt({ deliverables }) {
  return Math.max(
    0,
    ...(deliverables?.map(({ deliveredAt }) => (deliveredAt ? Date.parse(deliveredAt) : 0)) ?? []),
  );
}

/**
 * When its first video was public or its first deliverable with no link was delivered, if either has been.
 * @param {{ terms: WholeTerms, publishedAt?: number }} deal
 */
export function firstDeliveredAt({ terms, publishedAt = Infinity }) {
  const deliveries = terms.deliverables?.flatMap(({ deliveredAt }) => deliveredAt ?? []) ?? [];
  const first = Math.min(publishedAt, ...deliveries.map(Date.parse));
  return first === Infinity ? null : first;
}

/**
 * Whether anything is in, which earns its fee.
 * @param {Delivering} deal
 */
export function hasDelivered({ terms, sums }) {
  return Boolean(sums.videos || terms.deliverables?.some(({ deliveredAt }) => deliveredAt));
}

/**
 * How many of its paid posts no deliverable takes.
 * @param {Delivering} deal
 */
export function surplusOf(deal) {
  if (!deal.terms.deliverables) return 0;
  const posts = deliveryOf(deal).filter(({ deliverable }) => deliverable.format !== OTHER);
  const placed = posts.reduce((sum, { delivered }) => sum + delivered, 0);
  return Math.max(0, (deal.sums.paidVideos ?? 0) - placed);
}

export const DELIVERY_STATES = /** @type {const} */ (['awaited', 'late', 'live', 'undelivered']);

/**
 * @param {Delivering & { late?: true }} deal
 */
export function showDelivery(deal) {
  const missing = deal.terms.ended ? 'undelivered' : deal.late ? 'late' : 'awaited';
  return deliveryOf(deal, liveSum).map(({ deliverable, count, delivered }) => ({
    format: deliverable.format,
    label: deliverable.label ?? null,
    counted: isCounted(deliverable),
    count,
    delivered,
    state: delivered === count ? 'live' : missing,
  }));
}

/**
 * Such as "2 × Reel (Teaser)".
 * @param {{ format: string, label?: string | null }} deliverable
 * @param {number} [count]
 */
export function deliverableInWords({ format, label }, count = 1) {
  const kind = DELIVERABLE_FORMATS.get(format) ?? format;
  const name = !label ? kind : format === OTHER ? label : `${kind} (${label})`;
  return count === 1 ? name : `${count} × ${name}`;
}
