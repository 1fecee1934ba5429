// How a file's order joins the stored one: first the order itself, and then its refunds.
import { revenueOf, sumOfRefunds } from '../deals/sales/orders.js';
import { outside } from '../platform/lists.js';
import { DAY } from '../platform/time.js';
import { inOrder, mergeRefunds, minuteOf, possibleTwins, refundsNotIn } from './refunds.js';

/** @import { OrderRow, Refund } from '../deals/sales/orders.js' */
/** @import { Extent, SentOrder } from '../sheets/orders/sent-orders.js' */
/** @import { Decide, Doubt } from './disputes.js' */

/** @typedef {{ sent: SentOrder, row: OrderRow, extent: Extent }} InFile `row` is that of `sent` */

/** @type {(order: OrderRow, refunds: Refund[]) => OrderRow} */
const withRefunds = (order, refunds) => ({ ...order, refunds: inOrder(refunds) });

/** @param {OrderRow} order */
const beforeRefunds = ({ net, refunded }) => net + (refunded ?? 0);

/** @param {Refund[]} refunds */
const amountsOf = (refunds) =>
  String(refunds.map(({ amount, currency }) => amount + currency).sort());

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
  order.overruled = was.overruled;
  order.pending &&= was.pending;
  return order;
}

/**
 * Why a file's order may not be later news of the stored one. Orders are paid, and then refunded or cancelled.
 * @type {(file: InFile, order: OrderRow, was: OrderRow) => Doubt | undefined}
 */
function doubtOfOrder({ sent, extent }, order, was) {
  if (was.pending || revenueOf(order) + revenueOf(was) === 0) return undefined;
  if (isAnotherOrder(order, was)) return 'another';
  if (sent.kind !== 'refunds' && sent.pending) return 'unpaid';
  if (order.net > was.net && revenueOf(order) > revenueOf(was)) return 'raised';
  if (order.net === 0) return undefined;
  if (outside(was.codes, order.codes).length > 0) return 'recoded';
  if (order.net < was.net && beforeRefunds(order) === was.formerAmount) return 'reverted';
  // A shop tells of refunds apart, so there an amount that falls is no refund.
  const isEdited = was.refunded !== null && beforeRefunds(order) < beforeRefunds(was);
  return isEdited && extent.rules !== 'sheet' ? 'edited' : undefined;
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
 * A file of one month has neither the orders of the month before nor the refunds of the next.
 * @param {OrderRow} order as it is now decided
 * @param {{ listed: Refund[], merged: Refund[] }} refunds the file's, and those with the stored ones from other times
 * @param {OrderRow} was
 * @param {Decide} decide
 */
function joinRefunds(order, { listed, merged }, was, decide) {
  /** @type {(doubt: Doubt, same: OrderRow, different: OrderRow) => OrderRow} */
  const onceOrTwice = (doubt, same, different) =>
    decide(doubt, { same, different }) === 'same' ? same : different;
  const before = was.refunds ?? [];
  const [asStored, asSent] = [withRefunds(order, before), withRefunds(order, merged)];
  if (order.net === 0 && !order.pending) return asSent;

  const hasNewAmount = order.net !== was.net;
  if (hasNewAmount && listed.length === 0 && mayBeOff(order, before)) {
    const same = puttingBack(asStored, before);
    const isTheirSum = order.refunded === (was.refunded ?? 0) + sumOfRefunds(before, order);
    return isTheirSum ? same : onceOrTwice('inAmount', same, asStored);
  }

  const [lost, added] = [refundsNotIn(before, merged), refundsNotIn(listed, before)];
  if (lost.length > 0) {
    const withAll = withRefunds(order, [...merged, ...lost]);
    if (amountsOf(lost) === amountsOf(added)) return onceOrTwice('twin', asSent, withAll);
    if (decide('missingRefund', { drop: asSent, keep: asStored }) !== 'drop')
      return added.length > 0 ? onceOrTwice('twin', asStored, withAll) : asStored;
  }

  const twins = possibleTwins(refundsNotIn(merged, listed), added);
  if (twins.length > 0)
    return onceOrTwice('twin', withRefunds(order, outside(merged, twins)), asSent);
  // Rows that have stood beside this amount before are decided.
  const open = hasNewAmount ? merged : added;
  return mayBeOff(order, open)
    ? onceOrTwice('inAmount', puttingBack(asSent, open), asSent)
    : asSent;
}

/**
 * An order that has had revenue gains more only by an answer. An older file does not undo that unasked.
 * @type {(order: OrderRow, was: OrderRow, decide: Decide) => OrderRow}
 */
function guardCorrection(order, was, decide) {
  const [now, before] = [revenueOf(order), revenueOf(was)];
  if (now > before && !was.pending) return { ...order, overruled: before };
  if (now === before || now !== was.overruled) return order;
  return decide('reverted', { file: order, stored: was }) === 'file' ? order : was;
}

/** @type {(inFile: InFile, was: OrderRow, decide: Decide) => OrderRow} */
export function joinOrder(inFile, was, decide) {
  const { sent, row, extent } = inFile;
  const [before, listed] = [was.refunds ?? [], row.refunds ?? []];
  const refunds = { listed, merged: mergeRefunds(before, listed, extent.span) };
  const own = orderIn(sent, row, was);
  const file = own && withRefunds(own, refunds.merged);
  const doubt = file && doubtOfOrder(inFile, file, was);
  // Whoever is right about the order, a new refund is its own. That of another shop's order is not.
  const added = doubt && doubt !== 'another' ? refundsNotIn(listed, before) : [];
  const stored = withRefunds(was, [...before, ...added]);
  const goesByFile = file && (!doubt || decide(doubt, { file, stored }) === 'file');
  if (doubt === 'another' && !goesByFile) return was;
  return guardCorrection(joinRefunds(goesByFile ? file : was, refunds, was, decide), was, decide);
}
