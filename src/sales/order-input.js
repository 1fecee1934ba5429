import { isDeepStrictEqual } from 'node:util';
import { DateTime } from 'luxon';
import { MAX_CODE, MAX_PAIRS } from '../deals/terms.js';
import { CLOCK_TOLERANCE } from '../platform/clock.js';
import { readJson, readTime } from '../platform/http/json-body.js';
import { closed, described, listOf, orNull, text, timeText } from '../platform/http/schemas.js';
import { MAX_AMOUNT, isCurrency } from '../platform/money.js';
import { Problem } from '../platform/problems.js';
import { isPlainText, textRule } from '../platform/text.js';
import { TIME_RULE, iso, isDateAlone, parseTime } from '../platform/time.js';
import { MAX_ORDER_ID, checkOrderCount } from '../sheets/orders/limits.js';
import { orderKey, packOrders } from './order.js';

/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { Upload } from '../platform/http/uploads.js' */
/** @import { Order } from './order.js' */

/** @typedef {{ id: string | number, at: string, codes?: string[] | null, net: number, currency: string }} OrderBody */

const throughText = described(
  text,
  'Your word that all the client’s orders up to this time are in. A date alone means its end, in UTC',
);

const order = closed(
  {
    id: { type: ['string', 'integer'], description: 'The shop’s own. A leading # is ignored' },
    at: timeText,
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
 * The time up to which orders are said to be complete, or why it cannot be.
 * @param {string} given
 * @param {number} now
 * @param {import('luxon').Zone | string} [zone] in which a date alone ends
 * @returns {{ through: number } | { reason: string }}
 */
export function readThrough(given, now, zone = 'utc') {
  const time = parseTime(given);
  if (time === null) return { reason: `the time ${TIME_RULE}` };
  const through = isDateAlone(given.trim())
    ? DateTime.fromISO(given.trim(), { zone }).endOf('day').toMillis() + 1
    : time;
  if (through <= now + CLOCK_TOLERANCE) return { through };
  return {
    reason: `orders cannot be complete up to a time that is still to come; it is ${iso(now).slice(0, 16)}Z, and a date alone means the end of that day`,
  };
}

/** @type {(body: OrderBody, pointer: string, faults: Faults) => Order} */
function readOrder(body, pointer, faults) {
  const id = orderKey(String(body.id));
  const currency = body.currency.trim().toUpperCase();
  const codes = (body.codes ?? []).map((code) => code.trim()).filter(Boolean);
  if (typeof body.id === 'number' && !Number.isSafeInteger(body.id))
    faults.add(`${pointer}/id`, body.id, 'so large a number loses digits; send it as text');
  if (!id || !isPlainText(id, MAX_ORDER_ID))
    faults.add(`${pointer}/id`, body.id, `${textRule('id', MAX_ORDER_ID)}, and not blank`);
  if (!isCurrency(currency))
    faults.add(
      `${pointer}/currency`,
      body.currency,
      'currency must be an ISO 4217 code, such as USD',
    );
  if (!codes.every((code) => isPlainText(code, MAX_CODE)))
    faults.add(`${pointer}/codes`, null, textRule('each code', MAX_CODE));
  return { id, at: readTime(`${pointer}/at`, body.at, faults), codes, net: body.net, currency };
}

/** @param {Upload & { now: number }} upload */
export function readOrders({ bytes, now }) {
  /** @type {(body: { orders: OrderBody[], through?: string | null }, faults: Faults) => { orders: Order[], through?: number }} */
  function interpret(body, faults) {
    checkOrderCount(body.orders.length);
    /** @type {Map<string, Order>} */
    const orders = new Map();
    body.orders.forEach((one, place) => {
      const read = readOrder(one, `/orders/${place}`, faults);
      if (orders.has(read.id) && !isDeepStrictEqual(orders.get(read.id), read))
        faults.add(`/orders/${place}/id`, one.id, 'another order has this id, and other details');
      orders.set(read.id, read);
    });
    const complete = typeof body.through === 'string' ? readThrough(body.through, now) : {};
    if ('reason' in complete) faults.add('/through', body.through, String(complete.reason));
    return { orders: [...orders.values()], ...complete };
  }
  try {
    const { orders, through } = readJson(bytes, ordersBody, interpret);
    return { parts: packOrders(orders), through };
  } catch (error) {
    // A field that an order cannot have is likely to be about its buyer.
    for (const entry of (error instanceof Problem && error.extra.errors) || [])
      if (entry.reason.startsWith('unknown field')) entry.value = null;
    throw error;
  }
}
