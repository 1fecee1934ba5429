// How a file's order joins the stored one, and where only its sender can say which of them is right.
import { revenueOf, sumOfRefunds } from '../deals/sales/orders.js';
import { outside } from '../platform/lists.js';
import { DAY } from '../platform/time.js';
import { inOrder, mergeRefunds, minuteOf, possibleTwins, refundsNotIn } from './refunds.js';

/** @import { OrderRow, Refund } from '../deals/sales/orders.js' */
/** @import { SentOrder, Span } from '../sheets/orders/sent-orders.js' */

/** @typedef {'another' | 'unpaid' | 'raised' | 'refundMissing' | 'refundTwice'} Doubt */

/**
 * What an order becomes, by who is right. Without a doubt, the file is.
 * @typedef {{ doubts: Doubt[], file: OrderRow, stored: OrderRow, both: OrderRow }} Outcomes
 */

/** @type {(order: OrderRow, refunds: Refund[]) => OrderRow} */
const withRefunds = (order, refunds) => ({ ...order, refunds: inOrder(refunds) });

/**
 * The order with some of what was taken off its own amount put back, as rows now say it.
 * @type {(order: OrderRow, most: number) => OrderRow}
 */
function puttingBack(order, most) {
  const { net, refunded } = order;
  const back = Math.min(refunded ?? most, most);
  return { ...order, net: net + back, refunded: refunded && refunded - back };
}

/**
 * Whether it may be another shop's, with the same number. No change of zone moves an order so far.
 * @type {(order: OrderRow, stored: OrderRow) => boolean}
 */
export function isAnotherOrder(order, stored) {
  if (order.at === null || stored.at === null) return false;
  return Math.abs(order.at - stored.at) > 2 * DAY || order.currency !== stored.currency;
}

/**
 * An order of JSON, of Shopify or from a sheet with a column of refunds has all its refunds so far.
 * @param {SentOrder} sent
 */
const isFinal = ({ kind = 'final' }) => kind === 'final';

/**
 * The order itself as the file has it, or null if the file has only refunds of it.
 * @type {(sent: SentOrder, row: OrderRow, stored: OrderRow) => OrderRow | null}
 */
function orderIn(sent, row, stored) {
  if (sent.kind === 'refunds') return null;
  const isLater = minuteOf(sent.at) > minuteOf(stored.at ?? sent.at);
  if (sent.kind === 'freeOrShipping' && isLater) return null;
  const pending = row.pending && stored.pending;
  if (isFinal(sent) || row.refunds || row.refunded === null || isAnotherOrder(row, stored))
    return { ...row, pending };
  // Where a sheet has no refunds but an amount that falls, the fall may be one.
  const refunded = stored.refunded === null ? null : stored.net + stored.refunded - row.net;
  return { ...row, pending, refunded: refunded && Math.max(0, refunded) };
}

/**
 * Why a file's order may be older than the stored one. Orders are paid, and then refunded or cancelled.
 * @type {(sent: SentOrder, joined: OrderRow, stored: OrderRow) => Doubt[]}
 */
function doubtsOfOrder(sent, joined, stored) {
  if (sent.kind === 'refunds') return [];
  if (sent.pending && revenueOf(stored) > 0) return ['unpaid'];
  const rises = revenueOf(joined) > revenueOf(stored);
  return rises && (isFinal(sent) || joined.net > stored.net) ? ['raised'] : [];
}

/**
 * What becomes of an order whose refunds the file may only seem to lack, or to add to.
 * @param {OrderRow} joined the order with the file's refunds, and the stored ones from other times
 * @param {Refund[]} listed the file's
 * @param {OrderRow} was
 * @returns {{ doubt: Doubt, file: OrderRow, both: OrderRow } | undefined}
 */
function doubtOfRefunds(joined, listed, was) {
  const [before, merged] = [was.refunds ?? [], joined.refunds ?? []];
  const lost = refundsNotIn(before, merged);
  const added = refundsNotIn(listed, before);
  const kept = refundsNotIn(merged, listed);
  const twins = possibleTwins(kept, added);
  // Rows may repeat what is off the order's own amount. Those that have met it before are decided.
  const meeting = joined.refunded === was.refunded && joined.net >= was.net ? added : kept;
  const withoutTwins = withRefunds(joined, outside(merged, twins));
  const file = puttingBack(withoutTwins, sumOfRefunds(meeting, joined));
  const both = withRefunds(joined, [...merged, ...lost]);
  if (lost.length > 0) return { doubt: 'refundMissing', file, both };
  return twins.length > 0 || file.net > joined.net
    ? { doubt: 'refundTwice', file, both }
    : undefined;
}

/**
 * An order replaces the stored one, but for refunds that are listed apart: a file of one month has
 * neither the orders of the month before nor the refunds of the next.
 * @param {SentOrder} sent
 * @param {OrderRow} row that of `sent`
 * @param {OrderRow} was
 * @param {Span} span that of the file
 * @returns {Outcomes}
 */
export function joinOrder(sent, row, was, span) {
  const own = orderIn(sent, row, was) ?? was;
  const [before, listed] = [was.refunds ?? [], row.refunds ?? []];
  const isRedated = was.at !== null && minuteOf(Number(own.at)) !== minuteOf(was.at);
  const merged = isFinal(sent) ? listed : mergeRefunds(before, listed, { span, isRedated });
  const joined = withRefunds(own, merged);
  // Of an order that has had no revenue, there is nothing to keep but its refunds.
  const stored = was.pending ? withRefunds(puttingBack(own, own.refunded ?? 0), before) : was;
  const isAnother = !was.pending && isAnotherOrder(own, was);
  /** @type {Doubt[]} */
  const doubts = isAnother ? ['another'] : doubtsOfOrder(sent, joined, stored);

  const goesByRows = !isAnother && !isFinal(sent) && joined.net > 0;
  const refunds = goesByRows ? doubtOfRefunds(joined, listed, was) : undefined;
  const differs = (/** @type {OrderRow} */ one) => revenueOf(one) !== revenueOf(stored);
  if (!refunds || ![refunds.file, refunds.both].some(differs))
    return { doubts, file: joined, stored, both: joined };
  return { doubts: [...doubts, refunds.doubt], file: refunds.file, stored, both: refunds.both };
}
