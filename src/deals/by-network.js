// A view means something else on each network, so a deal's posts and cost are also told apart by it.
import Big from 'big.js';
import { MAIN_NETWORK, NETWORKS, OTHER_NETWORKS } from '../networks/networks.js';
import { roundToMinor } from '../platform/money.js';
import { addSums } from '../platform/tally.js';
import { isCounted, networkOfDeliverable } from './deliverables.js';
import { goesByViews, rateOf } from './pricing.js';

/** @import { Network } from '../networks/network.js' */
/** @import { Tally } from '../platform/tally.js' */
/** @import { Delivering } from './deliverables.js' */
/** @import { DealSums } from './windows/deal-sums.js' */

/**
 * Only the other networks' parts are summed, and the main network has the rest.
 * @type {(sums: DealSums, what: 'posts' | 'views', network: Network) => number}
 */
function sumOn(sums, what, network) {
  if (network !== MAIN_NETWORK) return sums[`${what} on ${network.name}`] ?? 0;
  const all = (what === 'posts' ? sums.videos : sums.latestViews) ?? 0;
  return OTHER_NETWORKS.reduce((rest, other) => rest - sumOn(sums, what, other), all);
}

/** @param {DealSums} sums */
export function isWhollyOnMain(sums) {
  return sumOn(sums, 'posts', MAIN_NETWORK) === (sums.videos ?? 0);
}

/**
 * Whether its posts are of kinds whose views differ in meaning: Shorts and other videos, or those of
 * two networks.
 * @param {DealSums} sums
 */
export function mixesFormats(sums) {
  const { videos = 0, unusual = 0 } = sums;
  if (videos < 2) return false;
  const kinds = [unusual, sumOn(sums, 'posts', MAIN_NETWORK) - unusual];
  for (const network of OTHER_NETWORKS) kinds.push(sumOn(sums, 'posts', network));
  return kinds.filter(Boolean).length > 1;
}

/**
 * What must be known of the views that its price or its guarantee goes by.
 * @param {Delivering} deal
 */
export function viewsNotesOf({ terms, sums }) {
  if (!goesByViews(terms)) return [];
  /** @param {Network} network */
  const counts = (network) =>
    sums[`counted on ${network.name}`] ||
    terms.deliverables?.some((one) => networkOfDeliverable(one) === network && isCounted(one));
  return NETWORKS.flatMap((network) =>
    network.viewsNote && counts(network) ? network.viewsNote : [],
  );
}

/**
 * The per cent of a deal's cost that is for each network. Where it has several and its deliverables
 * give no shares, none of it is for any.
 * @param {Delivering} deal
 * @returns {[Network, number][] | null} null for a deal that is wholly the main network's
 */
function sharesOf({ terms: { deliverables = [] }, sums }) {
  if (deliverables.length === 0 && isWhollyOnMain(sums)) return null;
  if (deliverables[0]?.share !== undefined) {
    return deliverables.flatMap((one) => {
      const network = networkOfDeliverable(one);
      return network ? [[network, Number(one.share)]] : [];
    });
  }
  const [network, ...more] = new Set([
    ...deliverables.map(networkOfDeliverable),
    ...NETWORKS.filter((one) => sumOn(sums, 'posts', one) > 0),
  ]);
  return network && more.length === 0 ? [[network, 100]] : [];
}

/** Stands for all the deals that are not wholly the main network's. */
const APART = '*';

/** @type {(name: string, sums: { owed: string, measuredOwed: string, measuredViews: number }) => Tally} */
function sumsFor(name, { owed, measuredOwed, measuredViews }) {
  return {
    [`deals on ${name}`]: 1,
    [`owed on ${name}`]: owed,
    [`measuredOwed on ${name}`]: measuredOwed,
    [`measuredViews on ${name}`]: measuredViews,
  };
}

/**
 * What a deal adds to its collection's cost on each network.
 * @param {Delivering} deal whose amount is known
 * @param {Parameters<typeof sumsFor>[1]} cost what it adds on all together
 * @returns {Tally | null}
 */
export function costByNetwork(deal, cost) {
  const shares = sharesOf(deal);
  if (!shares) return null;
  const tally = sumsFor(APART, cost);
  for (const network of new Set(shares.map(([one]) => one))) {
    const share = shares.reduce(
      (sum, [one, own]) => (one === network ? sum.plus(own) : sum),
      Big(0),
    );
    const owed = share.times(cost.owed).times('0.01').toFixed();
    const measuredViews = sumOn(deal.sums, 'views', network);
    addSums(
      tally,
      sumsFor(network.name, { owed, measuredOwed: measuredViews ? owed : '0', measuredViews }),
    );
  }
  return tally;
}

/**
 * One network's part of a cost. It is unknown while no deal with a known amount has a part there.
 * @param {Tally} sums
 * @param {Network} network
 * @param {string | null} currency
 */
export function costOn(sums, network, currency) {
  /** @type {(what: string, all?: Big) => Big} */
  function own(what, all = Big(sums[what] ?? 0)) {
    const part = Big(sums[`${what} on ${network.name}`] ?? 0);
    return network === MAIN_NETWORK ? part.plus(all).minus(sums[`${what} on ${APART}`] ?? 0) : part;
  }
  const known = own('deals', Big(sums.deals ?? 0).minus(sums.unknown ?? 0));
  return {
    total: known.gt(0) ? roundToMinor(own('owed'), currency) : null,
    cpm: rateOf(own('measuredOwed'), own('measuredViews').toNumber(), 1000),
  };
}

/**
 * The part of a cost that is no one network's.
 * @param {Tally} sums
 * @param {string | null} currency
 */
export function unsplitCost(sums, currency) {
  const rest = NETWORKS.reduce(
    (sum, { name }) => sum.minus(sums[`owed on ${name}`] ?? 0),
    Big(sums[`owed on ${APART}`] ?? 0),
  );
  return roundToMinor(rest, currency);
}
