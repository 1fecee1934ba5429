// Stores the orders of one import, a part at a time.
import { placeOrders } from '../deals/sales/attribution-commands.js';
import { orderTable } from '../deals/sales/order-queries.js';
import { unpack } from '../platform/db/plans.js';
import { createDisputes } from './disputes.js';
import { createImportReport } from './import-report.js';
import { joinOrder } from './joining.js';
import { rowOf } from './order.js';
import { admitOrder } from './reported.js';
import { createUnlisted } from './unlisted.js';

/** @import { Recounts } from '../deals/sales/attribution-commands.js' */
/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Packed } from '../platform/db/plans.js' */
/** @import { Choices } from '../sheets/choices.js' */
/** @import { Extent, SentOrder, Span } from '../sheets/orders/sent-orders.js' */

/** @typedef {{ extent: Extent, choices: Choices }} FromFile */

/**
 * Throws if a file leaves a question open. JSON simply replaces what is stored.
 * @param {Queries} tx
 * @param {string} clientKey
 * @param {{ parts: Packed<SentOrder[]>[], file?: FromFile, reported: Span[] }} sent `reported` is the book's
 * @param {Recounts} recounts is added to
 */
export async function storeOrders(tx, clientKey, { parts, file, reported }, recounts) {
  const extent = file?.extent;
  const report = createImportReport();
  const disputes = createDisputes(file?.choices ?? {});
  // Shopify lists cancelled orders too, so those that its export lacks were filtered out.
  const unlisted =
    extent && extent.rules !== 'shopify' ? createUnlisted(clientKey, extent, disputes) : null;

  /** @type {(sent: SentOrder, was: OrderRow | null) => { was: OrderRow | null, is: OrderRow }} */
  function changeBy(sent, was) {
    const row = rowOf(clientKey, sent, extent?.span);
    unlisted?.note(row, was);
    const mayBeCancelled = extent?.rules === 'woocommerce' && (!was || was.at === null);
    if (!extent || !(was || mayBeCancelled)) return { was, is: row };
    const decide = disputes.about(was, row);
    const is = was ? joinOrder({ sent, row, extent }, was, decide) : row;
    return { was, is: mayBeCancelled ? admitOrder(is, reported, decide) : is };
  }

  for (const part of parts) {
    const orders = unpack(part);
    const keys = orders.map(({ id }) => ({ clientKey, id }));
    const stored = new Map((await orderTable.get(tx, keys)).map((row) => [row.id, row]));
    const changes = orders.map((sent) => changeBy(sent, stored.get(sent.id) ?? null));
    const { placed, claims } = await placeOrders(tx, clientKey, changes, recounts);
    for (const [place, { was, is }] of placed.entries()) {
      const change = { was, sent: orders[place], is: /** @type {OrderRow} */ (is) };
      report.note(change, (code) => claims.has(code));
    }
  }
  for await (const changes of unlisted?.changes(tx) ?? []) {
    await placeOrders(tx, clientKey, changes, recounts);
    changes.forEach(report.noteUnlisted);
  }
  return { ...report.show(), ...disputes.close() };
}
