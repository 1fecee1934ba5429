// Shopify's export has a row for each line of an order, and the order's totals in the first of them.
import Big from 'big.js';
import { valued } from '../formats/grid.js';
import { withRole } from '../mapping/columns.js';
import { impossibleTotal, shopifyNet } from './shopify-net.js';
import { isPending, statusChecks } from './statuses.js';

/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { OrderCells } from './order-cells.js' */
/** @import { Order } from './sent-orders.js' */
/** @import { ShopifyTotals } from './shopify-net.js' */

const TOTALS = ['subtotal', 'shipping', 'taxes', 'total', 'discount', 'refunded'];
const OF_THE_ORDER = [...TOTALS, 'status', 'cancelled', 'codes', 'currency'];

/**
 * @param {OrderCells} cells
 * @param {Column[]} columns
 * @param {Memory} memory
 * @param {{ taxIncluded: number, partlyRefunded: number, unclearTotals: number }} estimates is added to
 * @returns {(id: string, places: number[]) => Order | undefined}
 */
export function shopifyReader(cells, columns, memory, estimates) {
  const { isPaid } = statusChecks(withRole(columns, 'status')[0], memory);

  /** @type {(currency: string, role: string, place: number) => Big | undefined} */
  function amount(currency, role, place) {
    const value = cells.amountIn(currency, role, place);
    return value?.lt(0) ? cells.refuse(role, place, 'the amount cannot be negative') : value;
  }

  /** @param {number[]} places */
  function sumOfLines(places) {
    let sum = Big(0);
    for (const place of places) {
      const price = cells.amount('price', place);
      const quantity = cells.amount('quantity', place);
      if (price && quantity) sum = sum.plus(price.value.times(quantity.value));
    }
    return sum;
  }

  /** @type {(place: number, other: number) => string | undefined} the first role in which two rows differ */
  const difference = (place, other) =>
    OF_THE_ORDER.find(
      (role) => cells.cellAt(role, place)?.text !== cells.cellAt(role, other)?.text,
    );

  /**
   * Exports that overlap and were joined into one file have an order, with its lines, more than once.
   * Totals that were only filled down onto each line are told from that by their lines, which differ.
   * @type {(places: number[], heads: number[]) => number[]}
   */
  function firstCopy(places, heads) {
    if (heads.length === 1) return places;
    /** @param {number} place */
    const lineAt = (place) => ['price', 'quantity'].map((role) => cells.cellAt(role, place)?.text);
    const areCopies = heads.every((place) => String(lineAt(place)) === String(lineAt(heads[0])));
    return areCopies ? places.filter((place) => place < heads[1]) : places;
  }

  return (id, places) => {
    const heads = places.filter((place) => TOTALS.some((role) => cells.cellAt(role, place)));
    const [head, ...repeats] = heads;
    if (heads.length === 0) return cells.refuse('total', places[0], 'the order has no totals');
    for (const place of repeats) {
      const role = difference(place, head);
      if (!role) continue;
      const mend =
        'keep only the rows of the newer export, or send each export by itself, the newest last';
      return cells.refuse(
        role,
        place,
        `row ${cells.rowAt(head)} has this order otherwise; ${mend}`,
      );
    }

    const at = cells.time(head)?.at;
    const currency = cells.currency(head);
    if (!currency) return undefined;
    const amounts = TOTALS.map((role) => [role, amount(currency, role, head)]);
    if (at === undefined || amounts.some(([, value]) => !value)) return undefined;

    const codes = cells.codes([head]);
    const order = { id, at, codes, currency, net: 0, estimated: false, refunded: 0 };
    if (valued(cells.cellAt('cancelled', head))) return order;
    const status = cells.cellAt('status', head);
    if (!isPaid(status, cells.rowAt(head))) return { ...order, pending: isPending(status) };
    const lines = sumOfLines(firstCopy(places, heads));
    const totals = /** @type {ShopifyTotals} */ ({ ...Object.fromEntries(amounts), lines });
    const fault = impossibleTotal(totals);
    if (fault) return cells.refuse(fault.role, head, fault.reason);
    const { net, taxIncluded, partlyRefunded, unclearTotals } = shopifyNet(totals, currency);
    estimates.taxIncluded += Number(taxIncluded);
    estimates.partlyRefunded += Number(partlyRefunded);
    estimates.unclearTotals += Number(unclearTotals);
    order.net = net;
    if (partlyRefunded) {
      const whole = shopifyNet({ ...totals, refunded: Big(0) }, currency).net;
      order.refunded = Big(whole).minus(net).toNumber();
    }
    order.estimated = taxIncluded || partlyRefunded || unclearTotals;
    return order;
  };
}
