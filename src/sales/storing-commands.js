// Stores the orders of one import, a part at a time.
import { placeOrders } from '../deals/sales/attribution-commands.js';
import { orderTable } from '../deals/sales/order-queries.js';
import { unpack } from '../platform/db/plans.js';
import { createDisputes } from './disputes.js';
import { createImportReport } from './import-report.js';
import { joinOrder } from './joining.js';
import { rowOf } from './order.js';
import { createUnlisted } from './unlisted.js';

/** @import { Recounts } from '../deals/sales/attribution-commands.js' */
/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Packed } from '../platform/db/plans.js' */
/** @import { Choices } from '../sheets/choices.js' */
/** @import { Extent, SentOrder } from '../sheets/orders/sent-orders.js' */

/** @typedef {{ extent: Extent, choices: Choices }} FromFile */

/**
 * Throws if a file leaves a question open. JSON simply replaces what is stored.
 * @param {Queries} tx
 * @param {string} clientKey
 * @param {{ parts: Packed<SentOrder[]>[], file?: FromFile }} sent
 * @param {Recounts} recounts is added to
 */
export async function storeOrders(tx, clientKey, { parts, file }, recounts) {
  const span = file?.extent.span;
  const report = createImportReport();
  const disputes = createDisputes(file?.choices ?? {});
  const unlisted =
    file && file.extent.orders !== 'some' ? createUnlisted(clientKey, file.extent, disputes) : null;

  /** @type {(sent: SentOrder, was?: OrderRow) => { was: OrderRow | null, is: OrderRow }} */
  function changeBy(sent, was) {
    const row = rowOf(clientKey, sent, span);
    unlisted?.note(row);
    if (!was || !span) return { was: was ?? null, is: row };
    return { was, is: joinOrder({ sent, row, span }, was, disputes.about(was, row)) };
  }

  for (const part of parts) {
    const orders = unpack(part);
    const keys = orders.map(({ id }) => ({ clientKey, id }));
    const stored = new Map((await orderTable.get(tx, keys)).map((row) => [row.id, row]));
    const changes = orders.map((sent) => changeBy(sent, stored.get(sent.id)));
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
