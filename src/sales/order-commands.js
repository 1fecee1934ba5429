import { saveMapping } from '../collections/mapping-queries.js';
import { creatorNameOf } from '../deals/deal-names.js';
import { keyOfDeal } from '../deals/deal.js';
import { amountChanges } from '../deals/guards.js';
import { placeOrders, reviewCoverage } from '../deals/sales/attribution-commands.js';
import { saveRecounts } from '../deals/standing-commands.js';
import { standingTable } from '../deals/standing-queries.js';
import { appendTrail } from '../events/trail-queries.js';
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { changedFields } from '../platform/lists.js';
import { MAX_ERRORS } from '../platform/problems.js';
import { nameKey } from '../platform/text.js';
import { HOUR, iso, isoOrNull } from '../platform/time.js';
import {
  bookTable,
  emptySpans,
  findBook,
  listCampaignIds,
  listOrders,
  spanOfOrders,
} from './book-queries.js';
import { monthsBetween } from './import-report.js';
import { checkImportTag, importTag } from './import-tag.js';
import { withSpan } from './reported.js';
import { storeOrders } from './storing-commands.js';

/** @import { Author } from '../access/access.js' */
/** @import { NewMapping } from '../collections/mapping-queries.js' */
/** @import { Recounts } from '../deals/sales/attribution-commands.js' */
/** @import { Standing } from '../deals/standing.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Packed } from '../platform/db/plans.js' */
/** @import { SentOrder } from '../sheets/orders/sent-orders.js' */
/** @import { FromFile } from './storing-commands.js' */

/** @typedef {Author & { client: string, dryRun?: boolean }} OrdersWrite `client` is empty for the collections that name none */

/**
 * @typedef {object} SentOrders
 * @property {Packed<SentOrder[]>[]} parts
 * @property {FromFile} [file]
 * @property {number} [through]
 * @property {NewMapping} [mapping]
 * @property {string} [ifMatch] the ETag of a dry run
 */

/** @typedef {Awaited<ReturnType<typeof importOrders>>['imported']} ImportedOrders */

/**
 * It needs no consent, as orders never change a settled amount.
 * @param {Transaction} tx
 * @param {OrdersWrite & SentOrders & { alone: true }} args
 *   `alone` lets the parts travel as bytes
 */
async function importOrders(
  tx,
  { client, parts, file, through: given, mapping, ifMatch, by, now },
) {
  const clientKey = nameKey(client);
  const book = await findBook(tx, clientKey);
  /** @type {Recounts} */
  const recounts = new Map();
  const earlier = book?.reported ?? [];
  const found = await storeOrders(tx, clientKey, { parts, file, reported: earlier }, recounts);
  const reported =
    file?.extent.rules === 'woocommerce' ? withSpan(earlier, file.extent.span) : earlier;

  const before = book?.through ?? null;
  const through = given === undefined ? before : Math.max(given, before ?? 0);
  const stored = (book?.orders ?? 0) + found.added;
  const importedAt = Math.max(now, (book?.importedAt ?? 0) + 1);
  await bookTable.put(tx, [{ clientKey, client, orders: stored, through, reported, importedAt }]);
  if (mapping) await saveMapping(tx, mapping, { by, now });
  const { added, replaced, decided } = found;
  const news = changedFields(
    { through: isoOrNull(before) },
    {
      through: isoOrNull(through),
      added: added || null,
      replaced: replaced || null,
      decided: decided || null,
    },
  );
  if (Object.keys(news).length > 0) {
    const changes = { client: { from: null, to: client }, ...news };
    await appendTrail(tx, { by, now }, [
      { action: 'orders.imported', collectionId: null, changes },
    ]);
  }

  const campaigns = await listCampaignIds(tx, clientKey);
  const { settling, shown } = await updateDeals(tx, clientKey, recounts, { by, now });
  // What settles is known only now. A refusal undoes all of the above.
  const etag = importTag({ book, campaigns, settling });
  checkImportTag(ifMatch, etag);

  const imported = {
    client,
    campaigns: campaigns.length,
    ...found,
    deals: await withCreators(tx, found.deals),
    through: isoOrNull(through),
    emptyMonths: await emptyMonths(tx, clientKey, through, now),
    ...shown,
  };
  return { imported, etag };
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
  const { shown } = await updateDeals(tx, clientKey, recounts, { by, now });
  return { removed: book?.orders ?? 0, ...shown };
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
  return {
    settling: changes.filter(({ to }) => to.state === 'settled'),
    shown: { dealsChanged: changes.length, changes: changes.slice(0, MAX_ERRORS), settledAffected },
  };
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
