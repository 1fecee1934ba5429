// What a write has done to deals, cut down to what the guards look at.
import { accountTermsOf } from '../networks/accounts.js';

/** @import { Naming } from '../networks/accounts.js' */
/** @import { Standing } from './standing.js' */
/** @import { Terms } from './terms.js' */

/**
 * All that the guards need of a standing. A write may hold one for each of 50,000 deals.
 * @typedef {Pick<Standing, 'collectionId' | 'id' | 'currency' | 'paid' | 'paymentCount' | 'firstVideo' | 'creator' | 'inRuns'> & {
 *   settlement: object | null, terms: Pick<Standing['terms'], 'creator'> & Naming,
 *   sums: Pick<Standing['sums'], 'videos' | 'open'>, outcome: Pick<Standing['outcome'], 'state' | 'owed'> }} Stake
 */

/** @typedef {{ was: Stake | null, is: Stake | null }} Move */

/**
 * What a write has done.
 * @typedef {object} Effects
 * @property {Move[]} moves
 * @property {Map<string, Terms[]>} [exchanges] as `exchangesOfVideos` gives them
 * @property {string[]} [lostFigures] the videos whose stored figure has gone, and could not be had again
 * @property {Stake[]} [commissions] as `commissionsAtRisk` gives them, if the write changed the client
 */

/** @param {Stake} deal */
export function isProposedButUnderWay({ outcome, sums, paid, inRuns }) {
  return outcome.state === 'proposed' && Boolean(sums.videos || paid !== 0 || inRuns);
}

/** @param {Stake} deal */
export const hasRecords = (deal) =>
  deal.settlement !== null || deal.paymentCount > 0 || Boolean(deal.inRuns);

/** @type {(deal: Stake) => Stake} */
function stakeOf(deal) {
  const { collectionId, id, currency, paid, paymentCount, firstVideo, terms, sums, outcome } = deal;
  return {
    collectionId,
    id,
    currency,
    paid,
    paymentCount,
    firstVideo,
    creator: deal.creator,
    inRuns: deal.inRuns,
    settlement: deal.settlement && {},
    terms: Object.assign(accountTermsOf(terms), { creator: terms.creator }),
    sums: { videos: sums.videos, open: sums.open },
    outcome: { state: outcome.state, owed: outcome.owed },
  };
}

/** @type {(move: Move) => Move} with only what is at stake */
export const briefMove = ({ was, is }) => ({ was: was && stakeOf(was), is: is && stakeOf(is) });

/**
 * The moves that a guard can object to: those of deals that had a payment, a settlement or a bill in
 * a run, and of proposed ones that have something which only a booked one can.
 * @param {Move[]} moves
 * @returns {Move[]}
 */
export function movesAtStake(moves) {
  return moves
    .filter(({ was, is }) => (was && hasRecords(was)) || (is && isProposedButUnderWay(is)))
    .map(briefMove);
}

/**
 * The deals whose commission was still open, and that another client's orders leave with none, or settle.
 * @param {{ was: Standing | null, is: Standing | null }[]} moves
 * @returns {Stake[]}
 */
export function commissionsAtRisk(moves) {
  return moves.flatMap(({ was, is }) => {
    if (!was?.terms.commission || was.paidUnder || !is) return [];
    const losesAll = was.counted?.sums.orders && !is.counted?.sums.orders;
    return losesAll || is.paidUnder ? stakeOf(is) : [];
  });
}

/**
 * @param {Effects[]} parts of one write
 * @returns {Effects}
 */
export function joinEffects(parts) {
  return {
    moves: parts.flatMap(({ moves }) => moves),
    exchanges: new Map(parts.flatMap(({ exchanges = [] }) => [...exchanges])),
    lostFigures: parts.flatMap(({ lostFigures = [] }) => lostFigures),
    commissions: parts.flatMap(({ commissions = [] }) => commissions),
  };
}
