// How a file's order joins the stored one: first the order itself, and then its refunds.
import { revenueOf, sumOfRefunds } from '../deals/sales/orders.js';
import { outside } from '../platform/lists.js';
import { DAY } from '../platform/time.js';
import { inOrder, mergeRefunds, minuteOf, possibleTwins, refundsNotIn } from './refunds.js';

/** @import { OrderRow, Refund } from '../deals/sales/orders.js' */
/** @import { SentOrder, Span } from '../sheets/orders/sent-orders.js' */
/** @import { Decide, Doubt } from './disputes.js' */

/** @type {(order: OrderRow, refunds: Refund[]) => OrderRow} */
const withRefunds = (order, refunds) => ({ ...order, refunds: inOrder(refunds) });

/** @param {OrderRow} order */
const beforeRefunds = ({ net, refunded }) => net + (refunded ?? 0);

/**
 * Whether it may be another shop's, with the same number. No change of zone moves an order so far.
 * @type {(order: OrderRow, stored: OrderRow) => boolean}
 */
export function isAnotherOrder(order, stored) {
  if (order.at === null || stored.at === null) return false;
  return Math.abs(order.at - stored.at) > 2 * DAY || order.currency !== stored.currency;
}

/**
 * The order itself as the file has it, with what only the store knows of it.
 * @type {(sent: SentOrder, row: OrderRow, was: OrderRow) => OrderRow | null} null if the file has only refunds of it
 */
function orderIn(sent, row, was) {
  if (sent.kind === 'refunds') return null;
  const isLater = minuteOf(sent.at) > minuteOf(was.at ?? sent.at);
  if (sent.kind === 'freeOrShipping' && isLater) return null;
  const saysNothingNew = row.net === was.net && !row.refunded && !row.refunds;
  const order = { ...row, refunded: saysNothingNew ? was.refunded : row.refunded };
  const isRepriced = was.net > 0 && row.net > 0 && beforeRefunds(order) !== beforeRefunds(was);
  order.formerAmount = isRepriced ? beforeRefunds(was) : was.formerAmount;
  order.pending &&= was.pending;
  return order;
}

/**
 * Why a file's order may not be later news of the stored one. Orders are paid, and then refunded or cancelled.
 * @type {(sent: SentOrder, order: OrderRow, was: OrderRow) => Doubt | undefined}
 */
function doubtOfOrder(sent, order, was) {
  if (was.pending || revenueOf(order) + revenueOf(was) === 0) return undefined;
  if (isAnotherOrder(order, was)) return 'another';
  if (sent.kind !== 'refunds' && sent.pending) return 'unpaid';
  if (order.net > was.net && revenueOf(order) > revenueOf(was)) return 'raised';
  return order.net < was.net && beforeRefunds(order) === was.formerAmount ? 'reverted' : undefined;
}

/**
 * Whether some rows of refunds may be off an order's own amount already: it has or may have had refunds
 * taken off, or it fell by just so much.
 * @type {(order: OrderRow, rows: Refund[]) => boolean}
 */
function mayBeOff(order, rows) {
  const sum = sumOfRefunds(rows, order);
  return sum > 0 && (order.refunded !== 0 || order.formerAmount === order.net + sum);
}

/**
 * The order with those rows put back into its own amount, so that they come off once.
 * @type {(order: OrderRow, rows: Refund[]) => OrderRow}
 */
function puttingBack(order, rows) {
  const { net, refunded } = order;
  const sum = sumOfRefunds(rows, order);
  if (!refunded) return { ...order, net: net + sum };
  const back = Math.min(refunded, sum);
  return { ...order, net: net + back, refunded: refunded - back };
}

/**
 * @param {OrderRow} order with the stored refunds, and a new amount that may be after them
 * @param {OrderRow} was
 * @param {Decide} decide
 */
function joinNewAmount(order, was, decide) {
  const rows = order.refunds ?? [];
  const same = puttingBack(order, rows);
  const isAllOfThem = order.refunded === (was.refunded ?? 0) + sumOfRefunds(rows, order);
  return isAllOfThem ? same : (decide('inAmount', { same, different: order }) ?? was);
}

/**
 * A file of one month has neither the orders of the month before nor the refunds of the next.
 * @param {OrderRow} order as it is now decided
 * @param {{ listed: Refund[], merged: Refund[] }} refunds the file's, and those with the stored ones from other times
 * @param {OrderRow} was
 * @param {Decide} decide
 */
function joinRefunds(order, { listed, merged }, was, decide) {
  const before = was.refunds ?? [];
  const [asStored, asSent] = [withRefunds(order, before), withRefunds(order, merged)];
  if (order.net === 0 && !order.pending) return asSent;
  const hasNewAmount = order.net !== was.net;
  if (hasNewAmount && listed.length === 0 && mayBeOff(order, before))
    return joinNewAmount(asStored, was, decide);

  const [lost, added] = [refundsNotIn(before, merged), refundsNotIn(listed, before)];
  if (lost.length > 0) {
    const chosen = decide('missingRefund', { drop: asSent, keep: asStored }) ?? asStored;
    if (chosen === asStored && added.length === 0) return asStored;
    const different = withRefunds(order, [...merged, ...lost]);
    if (chosen === asStored) return decide('twin', { same: asStored, different }) ?? was;
  }

  const twins = possibleTwins(refundsNotIn(merged, listed), added);
  if (twins.length > 0) {
    const same = withRefunds(order, outside(merged, twins));
    return decide('twin', { same, different: asSent }) ?? was;
  }
  if (hasNewAmount || !mayBeOff(order, added)) return asSent;
  return decide('inAmount', { same: puttingBack(asSent, added), different: asSent }) ?? was;
}

/**
 * @param {{ sent: SentOrder, row: OrderRow, span: Span }} file `row` is that of `sent`
 * @param {OrderRow} was
 * @param {Decide} decide
 * @returns {OrderRow}
 */
export function joinOrder({ sent, row, span }, was, decide) {
  const listed = row.refunds ?? [];
  const refunds = { listed, merged: mergeRefunds(was.refunds ?? [], listed, span) };
  const own = orderIn(sent, row, was);
  const file = own && withRefunds(own, refunds.merged);
  const doubt = file && doubtOfOrder(sent, file, was);
  const order = (doubt ? decide(doubt, { file, stored: was }) : file) ?? was;
  // Another shop's refunds are not this order's.
  return doubt === 'another' && order === was ? was : joinRefunds(order, refunds, was, decide);
}
