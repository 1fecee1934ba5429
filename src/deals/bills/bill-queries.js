// The bills that have a date and a balance are stored as rows, so that they can be listed across deals.
import { defineTable } from '../../platform/db/table.js';
import { toMinor } from '../../platform/money.js';
import { flagsAgainstPaying } from '../flags.js';
import { balanceOfBill, openBills, runHolding } from './bills.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Table } from '../../platform/db/table.js' */
/** @import { Standing } from '../standing.js' */

/** @typedef {'ready' | 'flagged' | 'inRun'} Stage */

/** @param {Standing | null} deal */
function rowsOf(deal) {
  if (!deal) return [];
  return openBills(deal).map((bill) => {
    const isFlagged = flagsAgainstPaying(deal).length > 0;
    /** @type {Stage} */
    const stage = runHolding(deal, bill.key) ? 'inRun' : isFlagged ? 'flagged' : 'ready';
    return {
      collectionId: deal.collectionId,
      dealId: deal.id,
      key: bill.key,
      creatorId: deal.creator?.id ?? '',
      dueAt: bill.dueAt,
      currency: deal.currency,
      balance: toMinor(balanceOfBill(bill), deal.currency),
      raised: toMinor(bill.raise?.amount ?? 0, deal.currency),
      stage,
    };
  });
}

/** @typedef {ReturnType<typeof rowsOf>[number]} BillRow */

/** @type {Table<BillRow, 'collectionId' | 'dealId' | 'key'>} */
export const billTable = defineTable('bills', ['collectionId', 'dealId', 'key'], {
  collectionId: 'text',
  dealId: 'text',
  key: 'text',
  creatorId: 'text',
  dueAt: 'int',
  currency: 'text',
  balance: 'int',
  raised: 'int',
  stage: 'text',
});

/**
 * Keeps the rows in step with some standings.
 * @param {Queries} tx
 * @param {{ was: Standing | null, is: Standing | null }[]} moves
 */
export async function saveBills(tx, moves) {
  const changes = moves
    .map(({ was, is }) => ({ before: rowsOf(was), after: rowsOf(is) }))
    .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
  await billTable.remove(
    tx,
    changes.flatMap(({ before }) => before),
  );
  await billTable.put(
    tx,
    changes.flatMap(({ after }) => after),
  );
}

/**
 * @param {Queries} tx
 * @param {string} collectionId
 */
export function removeBillsOf(tx, collectionId) {
  return tx.run('DELETE FROM bills WHERE collection_id = ?', collectionId);
}
