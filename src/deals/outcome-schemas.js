import {
  dateTime,
  described,
  listOf,
  numberOrNull,
  oneOf,
  orNull,
  record,
  text,
  whole,
  wholeOrNull,
  yesNo,
} from '../platform/http/schemas.js';
import { entrySchema, networkName, videoFormat, videoStatus } from '../videos/video-input.js';
import { DELIVERY_STATES } from './deliverables.js';
import { CHECK_STATUSES } from './watching/checks.js';
import { deliverableFormat, storedTerms } from './deal-schemas.js';
import { FLAG_CODES } from './flags.js';
import { DEAL_STATES } from './outcome.js';
import { LINE_KINDS } from './pricing.js';
import { CAUSES } from './settlement.js';
import { REASONS } from './watching/watch.js';

export const dealState = /** @type {const} */ ({
  title: 'DealState',
  type: 'string',
  enum: DEAL_STATES,
});
export const flagCode = /** @type {const} */ ({
  title: 'FlagCode',
  type: 'string',
  enum: FLAG_CODES,
});

const point = orNull(record('Point', { at: dateTime, views: whole }));
const basis = oneOf('Basis', [
  'measured',
  'entered',
  'interpolated',
  'lastSeen',
  'pending',
  'expired',
  'unknown',
]);
export const figureFields = { views: wholeOrNull, basis, before: point, after: point };

const guarantee = record('Guarantee', {
  status: oneOf('GuaranteeStatus', ['pending', 'met', 'missed', 'unknown']),
  shortfall: wholeOrNull,
});
const gaps = listOf(record('Gap', { from: dateTime, to: orNull(dateTime), views: wholeOrNull }));
/** A settlement keeps its evidence as it was, so an old one lacks the later fields. */
const evidence = record(
  'Evidence',
  { video: text, title: orNull(text), deadline: orNull(dateTime), ...figureFields },
  {
    imported: yesNo,
    leftOut: point,
    jumped: yesNo,
    format: videoFormat,
    status: videoStatus,
    gaps,
    network: networkName,
    counted: orNull(yesNo),
    entered: entrySchema,
  },
);
const amount = { type: 'number' };
const line = record('Line', { kind: oneOf('LineKind', [...LINE_KINDS]), label: text, amount });

const delivered = {
  views: wholeOrNull,
  owed: numberOrNull,
  lines: listOf(line),
  guarantee: orNull(guarantee),
  evidence: listOf(evidence),
};

export const dismissalSchema = record('Dismissal', {
  code: flagCode,
  detail: text,
  note: orNull(text),
  by: text,
  at: dateTime,
});

export const flagSchema = record('Flag', { code: flagCode, detail: text });

export const billFields = {
  key: text,
  label: text,
  amount: numberOrNull,
  dueAt: orNull(dateTime),
  paid: amount,
  balance: numberOrNull,
};

/** The part of a final bill that is due later than the rest. */
export const billRaise = { raise: record('Raise', { amount, dueAt: dateTime }) };

const standsAt = record('DealAmount', {
  state: dealState,
  owed: numberOrNull,
  currency: orNull(text),
});
export const amountChange = record('AmountChange', {
  collection: text,
  deal: text,
  creator: orNull(text),
  from: standsAt,
  to: standsAt,
  paid: { type: 'number' },
});

export const salesSchema = orNull(
  record('Sales', {
    orders: wholeOrNull,
    revenue: numberOrNull,
    complete: described(yesNo, 'false if `revenue` leaves out orders in another currency'),
    cpa: numberOrNull,
    roas: numberOrNull,
    paidBackAt: described(orNull(dateTime), 'The day, in UTC, on which revenue reached the cost'),
    clicks: wholeOrNull,
    estimated: described(yesNo, 'Whether the net revenue of some orders is an estimate'),
    final: described(yesNo, 'Whether all the orders that can count are in'),
  }),
);

/** What a deal's reply has beside its optional terms. */
export const dealFields = {
  id: text,
  videos: listOf(text),
  state: dealState,
  ...delivered,
  range: orNull(record('Range', { low: amount, high: amount })),
  viewsAtMost: wholeOrNull,
  offeredViews: wholeOrNull,
  viewsNotes: listOf(text),
  delivery: listOf(
    record('Delivery', {
      format: deliverableFormat,
      label: orNull(text),
      counted: yesNo,
      count: whole,
      delivered: whole,
      state: oneOf('DeliveryState', [...DELIVERY_STATES]),
    }),
  ),
  effectiveCpm: numberOrNull,
  billed: described(numberOrNull, 'To the client: its `clientPrice`, or `owed` with the markup'),
  paid: amount,
  balance: numberOrNull,
  settledAt: orNull(dateTime),
  dueAt: orNull(dateTime),
  bills: listOf(record('Bill', billFields, billRaise)),
  creatorId: orNull(text),
  creatorName: orNull(text),
  flags: listOf(flagSchema),
  dismissals: listOf(dismissalSchema),
  forecast: orNull(
    record('Forecast', { views: whole, low: whole, high: whole, owed: numberOrNull }),
  ),
  sales: salesSchema,
  checks: listOf(
    record('Check', {
      video: text,
      requirement: text,
      status: oneOf('CheckStatus', [...CHECK_STATUSES]),
      line: orNull(text),
      nearMiss: orNull(text),
      firstSeenAt: orNull(dateTime),
      lastSeenAt: orNull(dateTime),
      missingSince: orNull(dateTime),
      gaps,
      checkedUntil: orNull(dateTime),
    }),
  ),
  suggestions: listOf(
    record('Suggestion', {
      video: text,
      title: orNull(text),
      publishedAt: dateTime,
      nearMiss: orNull(text),
      format: videoFormat,
      reason: orNull(oneOf('SuggestionReason', Object.keys(REASONS))),
    }),
  ),
};

export const settlementSchema = record('Settlement', {
  number: whole,
  at: dateTime,
  by: text,
  cause: oneOf('SettlementCause', Object.keys(CAUSES)),
  currency: orNull(text),
  terms: storedTerms,
  ...delivered,
});

export const paymentFields = {
  id: text,
  amount,
  currency: orNull(text),
  paidAt: dateTime,
  reference: orNull(text),
  note: orNull(text),
  recordedAt: dateTime,
  by: text,
  voidedAt: orNull(dateTime),
};

/** A payment has these only if it named its bill, or a run recorded it. */
export const paymentOrigin = { bill: text, run: text };

export const paymentSchema = record('Payment', paymentFields, paymentOrigin);
