import { saveMapping } from '../collections/mapping-queries.js';
import { creatorNameOf } from '../deals/deal-names.js';
import { keyOfDeal } from '../deals/deal.js';
import { amountChanges } from '../deals/guards.js';
import { placeOrders, reviewCoverage } from '../deals/sales/attribution-commands.js';
import { orderTable } from '../deals/sales/order-queries.js';
import { saveRecounts } from '../deals/standing-commands.js';
import { standingTable } from '../deals/standing-queries.js';
import { appendTrail } from '../events/trail-queries.js';
import { unpack } from '../platform/db/plans.js';
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { changedFields } from '../platform/lists.js';
import { MAX_ERRORS } from '../platform/problems.js';
import { nameKey } from '../platform/text.js';
import { HOUR, iso, isoOrNull } from '../platform/time.js';
import {
  bookTable,
  countCampaigns,
  emptySpans,
  findBook,
  listOrders,
  spanOfOrders,
} from './book-queries.js';
import { createImportReport, monthsBetween } from './import-report.js';
import { orderKey, rowAfter } from './order.js';

/** @import { Author } from '../access/access.js' */
/** @import { NewMapping } from '../collections/mapping-queries.js' */
/** @import { Recounts } from '../deals/sales/attribution-commands.js' */
/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Standing } from '../deals/standing.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Packed } from '../platform/db/plans.js' */
/** @import { Order } from './order.js' */

/** @typedef {Author & { client: string, dryRun?: boolean }} OrdersWrite `client` is empty for the collections that name none */

/** @typedef {Awaited<ReturnType<typeof importOrders>>} ImportedOrders */

/**
 * It needs no consent, as orders never change a settled amount.
 * @param {Transaction} tx
 * @param {OrdersWrite & { parts: Packed<Order[]>[], through?: number, mapping?: NewMapping, alone: true }} args
 *   `alone` lets the parts travel as bytes
 */
async function importOrders(tx, { client, parts, through: given, mapping, by, now }) {
  const clientKey = nameKey(client);
  const report = createImportReport();
  /** @type {Recounts} */
  const recounts = new Map();
  for (const part of parts) {
    const changes = await changesBy(tx, clientKey, unpack(part));
    const { placed, claims } = await placeOrders(tx, clientKey, changes, recounts);
    for (const { was, is } of placed)
      report.note({ was, is: /** @type {OrderRow} */ (is) }, (code) => claims.has(code));
  }
  const found = report.show();

  const book = await findBook(tx, clientKey);
  const before = book?.through ?? null;
  const through = given === undefined ? before : Math.max(given, before ?? 0);
  const stored = (book?.orders ?? 0) + found.added;
  await bookTable.put(tx, [{ clientKey, client, orders: stored, through, importedAt: now }]);
  if (mapping) await saveMapping(tx, mapping, { by, now });
  const { added, replaced } = found;
  const news = changedFields(
    { through: isoOrNull(before) },
    { through: isoOrNull(through), added: added || null, replaced: replaced || null },
  );
  if (Object.keys(news).length > 0) {
    const changes = { client: { from: null, to: client }, ...news };
    await appendTrail(tx, { by, now }, [
      { action: 'orders.imported', collectionId: null, changes },
    ]);
  }

  return {
    client,
    campaigns: await countCampaigns(tx, clientKey),
    ...found,
    deals: await withCreators(tx, found.deals),
    through: isoOrNull(through),
    emptyMonths: await emptyMonths(tx, clientKey, through, now),
    ...(await updateDeals(tx, clientKey, recounts, { by, now })),
  };
}

/**
 * Forgets all of a client's orders, and that they were complete.
 * @param {Transaction} tx
 * @param {OrdersWrite & { alone: true }} args
 */
async function removeOrders(tx, { client, by, now }) {
  const clientKey = nameKey(client);
  const book = await findBook(tx, clientKey);
  /** @type {Recounts} */
  const recounts = new Map();
  for (let orders; (orders = await listOrders(tx, clientKey, '', ROWS_PER_STATEMENT)).length > 0;) {
    const changes = orders.map((was) => ({ was, is: null }));
    await placeOrders(tx, clientKey, changes, recounts);
  }
  if (book) {
    await bookTable.remove(tx, [book]);
    const lost = { client, orders: book.orders, through: isoOrNull(book.through) };
    const changes = changedFields(lost, null);
    await appendTrail(tx, { by, now }, [{ action: 'orders.removed', collectionId: null, changes }]);
  }
  return {
    removed: book?.orders ?? 0,
    ...(await updateDeals(tx, clientKey, recounts, { by, now })),
  };
}

/** @type {(db: Queries, clientKey: string, orders: Order[]) => Promise<{ was: OrderRow | null, is: OrderRow }[]>} */
async function changesBy(db, clientKey, orders) {
  const keys = orders.map(({ id }) => ({ clientKey, id: orderKey(id) }));
  const stored = new Map((await orderTable.get(db, keys)).map((row) => [row.id, row]));
  return orders.map((order, place) => {
    const was = stored.get(keys[place].id) ?? null;
    return { was, is: rowAfter(clientKey, order, was) };
  });
}

/**
 * @param {Transaction} tx
 * @param {string} clientKey
 * @param {Recounts} recounts
 * @param {Author} author
 */
async function updateDeals(tx, clientKey, recounts, author) {
  await reviewCoverage(tx, clientKey, recounts);
  const changes = [];
  let settledAffected = 0;
  for await (const moves of saveRecounts(tx, recounts, { ...author, cause: 'orders' })) {
    changes.push(...amountChanges(moves));
    settledAffected += moves.filter(
      ({ was, is }) => salesChangeOf(is) && salesChangeOf(is) !== salesChangeOf(was),
    ).length;
  }
  // Only the first are listed, and one that settles can no longer be put right by more orders.
  changes.sort((a, b) => Number(b.to.state === 'settled') - Number(a.to.state === 'settled'));
  return { dealsChanged: changes.length, changes: changes.slice(0, MAX_ERRORS), settledAffected };
}

/** @param {Standing | null} deal */
const salesChangeOf = (deal) => deal?.flags.find(({ code }) => code === 'sales_changed')?.cause;

/**
 * @template {{ collection: string, deal: string }} Row
 * @param {Queries} db
 * @param {Row[]} rows
 */
async function withCreators(db, rows) {
  const keys = rows.map(({ collection, deal }) => ({ collectionId: collection, id: deal }));
  const standings = await standingTable.get(db, keys);
  const names = new Map(standings.map((deal) => [keyOfDeal(deal), creatorNameOf(deal)]));
  return rows.map((row, place) => ({ ...row, creator: names.get(keyOfDeal(keys[place])) ?? null }));
}

/**
 * The months, such as "2026-03", in which a client has no order although it has a later one, or its
 * orders are said to be complete. They begin with its first order or its first deal's publication.
 * @type {(db: Queries, clientKey: string, through: number | null, now: number) => Promise<string[]>}
 */
async function emptyMonths(db, clientKey, through, now) {
  const { first, last, firstClaim } = await spanOfOrders(db, clientKey);
  const from = Math.min(first ?? Infinity, firstClaim ?? Infinity);
  // West of UTC, a month's last day ends up to twelve hours into the next.
  const months = monthsBetween(
    from,
    Math.min(now, Math.max(last ?? 0, (through ?? 0) - 12 * HOUR)),
  );
  return (await emptySpans(db, clientKey, months)).map((start) => iso(start).slice(0, 7));
}

export const orderCommands = { importOrders, removeOrders };
