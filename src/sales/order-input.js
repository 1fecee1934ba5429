import { isDeepStrictEqual } from 'node:util';
import { DateTime } from 'luxon';
import { MAX_PAIRS } from '../deals/terms.js';
import { CLOCK_TOLERANCE } from '../platform/clock.js';
import { readJson, readTime } from '../platform/http/json-body.js';
import { closed, described, listOf, orNull, text } from '../platform/http/schemas.js';
import { MAX_AMOUNT, isCurrency } from '../platform/money.js';
import { Problem } from '../platform/problems.js';
import { TIME_RULE, iso, isDateAlone, parseTime } from '../platform/time.js';
import { zoneOf } from '../sheets/cells/dates.js';
import { isEmail, readCodes, readOrderId } from '../sheets/orders/ids-and-codes.js';
import { checkOrderCount, noteCutList } from '../sheets/orders/limits.js';
import { futureFault } from '../sheets/orders/sent-orders.js';
import { packOrders } from './order.js';

/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { Upload } from '../platform/http/uploads.js' */
/** @import { Order } from '../sheets/orders/sent-orders.js' */

/** @typedef {{ id: string | number, at: string, codes?: string[] | null, net: number, currency: string }} OrderBody */

const throughText = described(
  text,
  'Your word that all the client’s orders up to this time are in. A date alone means its end, in ?timezone=, or else at the offset of the latest order, or in UTC',
);

const order = closed(
  {
    id: {
      type: ['string', 'integer'],
      description: 'The shop’s own. A leading # is ignored, and so are the zeros before a number',
    },
    at: described(
      text,
      'A time with its zone. A date alone means its end, in ?timezone= or else UTC',
    ),
    codes: { ...orNull(listOf(text)), maxItems: MAX_PAIRS },
    net: {
      type: 'number',
      minimum: 0,
      maximum: MAX_AMOUNT,
      description: 'Without tax, shipping and refunds. With 0, it does not count as an order',
    },
    currency: described(text, 'An ISO 4217 code'),
  },
  ['id', 'at', 'net', 'currency'],
);

export const ordersBody = {
  title: 'OrdersInput',
  ...closed({ orders: listOf({ title: 'OrderInput', ...order }), through: orNull(throughText) }, [
    'orders',
  ]),
  examples: [
    {
      orders: [
        { id: '1001', at: '2026-03-02T15:15:00Z', codes: ['SAMPLE10'], net: 90, currency: 'USD' },
      ],
    },
  ],
};

/**
 * The last millisecond of a date such as 2026-03-31.
 * @type {(date: string, timezone: string | undefined) => number}
 */
const endOfDay = (date, timezone) =>
  DateTime.fromISO(date, { zone: zoneOf({ timezone }) })
    .endOf('day')
    .toMillis();

/**
 * The time up to which orders are said to be complete, or why it cannot be.
 * @param {string} given
 * @param {number} now
 * @param {string} [timezone] in which a date alone ends
 * @returns {{ through: number } | { reason: string }}
 */
export function readThrough(given, now, timezone) {
  const time = parseTime(given);
  if (time === null) return { reason: `the time ${TIME_RULE}` };
  const through = isDateAlone(given.trim()) ? endOfDay(given.trim(), timezone) + 1 : time;
  if (through <= now + CLOCK_TOLERANCE) return { through };
  return {
    reason: `orders cannot be complete up to a time that is still to come; it is ${iso(now).slice(0, 16)}Z, and a date alone means the end of that day`,
  };
}

/** @typedef {{ now: number, timezone?: string }} Reading */

/**
 * A date alone is the end of that day, as in a sheet.
 * @type {(text: string, pointer: string, faults: Faults, reading: Reading) => number}
 */
function readOrderTime(text, pointer, faults, { now, timezone }) {
  const time = readTime(pointer, text, faults);
  const at = time > 0 && isDateAlone(text.trim()) ? endOfDay(text.trim(), timezone) : time;
  const fault = futureFault(at, now);
  if (fault) faults.add(pointer, text, fault);
  return at;
}

/** @type {(body: OrderBody, pointer: string, faults: Faults, reading: Reading) => Order | undefined} */
function readOrder(body, pointer, faults, reading) {
  const numbered = readOrderId(String(body.id));
  const coded = readCodes(body.codes ?? []);
  const currency = body.currency.trim().toUpperCase();
  if (typeof body.id === 'number' && !Number.isSafeInteger(body.id))
    faults.add(`${pointer}/id`, body.id, 'so large a number loses digits; send it as text');
  if ('reason' in numbered) faults.add(`${pointer}/id`, null, numbered.reason);
  if (!isCurrency(currency))
    faults.add(
      `${pointer}/currency`,
      body.currency,
      'currency must be an ISO 4217 code, such as USD',
    );
  if ('reason' in coded) faults.add(`${pointer}/codes`, null, coded.reason);
  const at = readOrderTime(body.at, `${pointer}/at`, faults, reading);
  if ('reason' in numbered || 'reason' in coded) return undefined;
  return { id: numbered.id, at, codes: coded.codes, net: body.net, currency };
}

/**
 * What stands where no field of an order belongs is likely to be about its buyer.
 * @param {Problem} problem is changed
 */
function hideBuyers(problem) {
  for (const entry of problem.extra.errors ?? []) {
    const isOwnField = /\/(?:id|at|net|currency|through)$/.test(entry.pointer ?? '');
    if (
      !isOwnField ||
      entry.reason.startsWith('unknown field') ||
      isEmail({ text: String(entry.value) })
    )
      entry.value = null;
  }
}

/**
 * `offset` is that which the latest order's time is written with, such as +10:00.
 * @param {Upload & Reading} upload
 */
export function readOrders({ bytes, ...reading }) {
  /** @type {(body: { orders: OrderBody[], through?: string | null }, faults: Faults) => { orders: Order[], offset?: string, through?: number }} */
  function interpret(body, faults) {
    checkOrderCount(body.orders.length);
    /** @type {Map<string, Order>} */
    const orders = new Map();
    let latest = { at: 0, written: '' };
    for (const [place, one] of body.orders.entries()) {
      const read = readOrder(one, `/orders/${place}`, faults, reading);
      if (!read) continue;
      if (orders.has(read.id) && !isDeepStrictEqual(orders.get(read.id), read))
        faults.add(`/orders/${place}/id`, one.id, 'another order has this id, and other details');
      orders.set(read.id, read);
      if (read.at > latest.at) latest = { at: read.at, written: one.at };
    }
    const offset = /[+-]\d\d:?\d\d$/.exec(latest.written.trim())?.[0];
    const complete =
      typeof body.through === 'string'
        ? readThrough(body.through, reading.now, reading.timezone ?? offset)
        : {};
    if ('reason' in complete) faults.add('/through', body.through, String(complete.reason));
    return { orders: [...orders.values()], offset, ...complete };
  }
  try {
    const { orders, offset, through } = readJson(bytes, ordersBody, interpret);
    return { parts: packOrders(orders), offset, through };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    hideBuyers(error);
    throw noteCutList(error);
  }
}
