// A deal's schedule: what is wrong with one, and how much of the price is due at each step, and when.
import Big from 'big.js';
import { MAX_AMOUNT, roundToMinor, sumAmounts } from '../../platform/money.js';
import { some } from '../../platform/text.js';
import { DAY } from '../../platform/time.js';
import { firstDeliveredAt } from '../deliverables.js';
import { MAX_PAIRS, TERMS } from '../terms.js';

/** @import { Standing } from '../standing.js' */
/** @import { TermFault } from '../term-faults.js' */
/** @import { Instalment, Terms } from '../terms.js' */

/** What an instalment can wait for, with its words in a form. */
export const OCCASIONS = { booking: 'Booking', publication: 'Publication', date: 'A date' };

/** @type {(instalment: Instalment) => [field: string, reason: string] | undefined} */
function faultOf({ on, percent, amount, at, netDays = 0 }) {
  if ((percent === undefined) === (amount === undefined))
    return ['percent', 'an instalment has either a per cent or an amount'];
  if (percent !== undefined && !(percent > 0 && percent <= 100))
    return ['percent', 'an instalment’s per cent is above 0, and at most 100'];
  if (amount !== undefined && !(amount > 0 && amount <= MAX_AMOUNT))
    return ['amount', `an instalment’s amount is above 0, and at most ${MAX_AMOUNT}`];
  if (on === 'date' && !at) return ['at', 'an instalment on a date needs that date'];
  if (on !== 'date' && at) return ['at', `an instalment on ${on} takes no date`];
  if (!Number.isInteger(netDays) || netDays < 0 || netDays > TERMS.netDays.most)
    return ['netDays', `an instalment’s days to pay are from 0 to ${TERMS.netDays.most}`];
}

/**
 * @param {Instalment[]} instalments
 * @returns {TermFault[]}
 */
export function instalmentFaults(instalments) {
  /** @param {string} reason */
  const ofAll = (reason) => [{ path: 'instalments', value: instalments, reason }];
  if (instalments.length > MAX_PAIRS) return ofAll(`there are at most ${MAX_PAIRS} instalments`);
  const faults = instalments.flatMap((instalment, place) => {
    const [field, reason] = faultOf(instalment) ?? [];
    const value = Object(instalment)[String(field)];
    return reason ? { path: `instalments/${place}/${field}`, value, reason } : [];
  });
  if (faults.length > 0) return faults;
  const percent = sumAmounts(instalments.map((instalment) => instalment.percent ?? 0));
  return percent.gt(100) ? ofAll(`the instalments add up to ${percent}%, which is over 100%`) : [];
}

/**
 * Each per cent is what it adds to the rounded sum so far, so that two halves make the whole.
 * @param {Instalment[]} instalments
 * @param {number} fixed the deal's fees and extras
 * @param {string | null} currency
 */
export function instalmentAmounts(instalments, fixed, currency) {
  let percentSoFar = Big(0);
  let soFar = 0;
  return instalments.map(({ percent = 0, amount }) => {
    if (amount !== undefined) return Big(roundToMinor(Big(amount), currency));
    const before = soFar;
    percentSoFar = percentSoFar.plus(percent);
    soFar = roundToMinor(percentSoFar.times(fixed).times('0.01'), currency);
    return Big(soFar).minus(before);
  });
}

/**
 * When an instalment is due, or null until its cause has happened.
 * @param {Instalment} instalment
 * @param {Pick<Standing, 'bookedAt' | 'publishedAt' | 'terms'>} deal
 */
export function instalmentDueAt({ on, at, netDays = 0 }, deal) {
  const cause = {
    booking: deal.bookedAt ?? null,
    publication: firstDeliveredAt(deal),
    date: Date.parse(String(at)),
  }[on];
  return cause === null ? null : cause + netDays * DAY;
}

/**
 * Such as "50% on booking", or "Instalment, 15 days after publication".
 * @param {Instalment} instalment
 * @param {string} [amount] its amount in words, if it has one
 */
export function instalmentInWords({ on, percent, at, netDays }, amount = 'Instalment') {
  const when = netDays ? `, ${some(netDays, 'day')} after` : ' on';
  return `${percent === undefined ? amount : `${percent}%`}${when} ${on === 'date' ? at?.slice(0, 10) : on}`;
}

/**
 * Where a campaign has a schedule, a deal that is sent without one keeps its own, and a new one takes
 * the campaign's. So sending the same deal twice changes nothing.
 * @template {{ instalments?: Instalment[] }} Sent
 * @param {Sent} sent
 * @param {{ instalments?: Instalment[] } | undefined} stored
 * @param {Instalment[] | null | undefined} usual the campaign's
 * @returns {Sent}
 */
export function withSchedule(sent, stored, usual) {
  if (!usual || sent.instalments) return sent;
  return { ...sent, instalments: stored ? stored.instalments : usual };
}

/**
 * The same for all of a campaign's deals.
 * @param {Terms[]} sent
 * @param {Terms[]} stored
 * @param {Instalment[] | null | undefined} usual
 */
export function withSchedules(sent, stored, usual) {
  if (!usual) return sent;
  const byId = new Map(stored.map((terms) => [terms.id, terms]));
  return sent.map((terms) => withSchedule(terms, byId.get(terms.id), usual));
}
