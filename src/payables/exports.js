// The lists of bills and payments as files for finance.
import { nameOnPages } from '../deals/deal-names.js';
import { sourceState } from '../networks/source.js';
import { scan } from '../platform/db/scan.js';
import { CLOSING } from '../reports/export-columns.js';
import { tableCsv, tablesXlsx } from '../reports/export-files.js';
import { tabulate } from '../reports/export-table.js';
import { loadBills, loadPayments, positionOfBill, positionOfPayment } from './lists.js';
import { findBills, findPayments } from './payable-queries.js';

/** @import { BillRow } from '../deals/bills/bill-queries.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Column } from '../reports/export-table.js' */
/** @import { Owner, PaymentRow } from './lists.js' */
/** @import { BillFilter, PaymentFilter } from './payable-queries.js' */

const ROWS_PER_PART = 500;

/** @type {Column[]} */
const OF_DEAL = [
  ['Invoice number', 'text', 'invoice'],
  ['Collection', 'text', 'row/collection'],
  ['Campaign', 'text', 'row/campaign'],
  ['Client', 'text', 'row/client'],
  ['Deal', 'text', 'row/deal'],
  ['Run', 'text', 'row/run'],
  ...CLOSING,
];

/** @type {Record<'Bills' | 'Payments', Column[]>} */
const COLUMNS = {
  Bills: [
    ['Due at', 'time', 'row/dueAt'],
    ['Late', 'text', 'row/late', (isLate) => (isLate ? 'yes' : 'no')],
    ['Payee', 'text', 'payee'],
    ['To pay', 'money', 'row/balance'],
    ['Of which a raise', 'money', 'row/raise/amount'],
    ['Raise due at', 'time', 'row/raise/dueAt'],
    ['Already paid', 'money', 'row/paid'],
    ['Bill', 'text', 'row/label'],
    [
      'Flags',
      'text',
      'row/flags',
      (/** @type {{ code: string }[]} */ flags) => flags.map(({ code }) => code).join(' ') || null,
    ],
    ...OF_DEAL,
  ],
  Payments: [
    ['Paid at', 'time', 'row/paidAt'],
    ['Payee', 'text', 'payee'],
    ['Amount', 'money', 'row/amount'],
    ['Reference', 'text', 'row/reference'],
    ['Note', 'text', 'row/note'],
    ['Recorded by', 'text', 'row/by'],
    ...OF_DEAL,
  ],
};

/**
 * @template Row
 * @param {Queries} db
 * @param {{ name: keyof typeof COLUMNS, format: 'csv' | 'xlsx' }} file
 * @param {(last: Row | undefined, limit: number) => Promise<Row[]>} following
 * @param {(rows: Row[]) => Promise<(Owner & { shown: { currency: string | null } })[]>} load
 */
async function exportList(db, { name, format }, following, load) {
  const stats = await sourceState.read(db, 'source');
  async function* tables() {
    for await (const rows of scan(following, ROWS_PER_PART)) {
      const lines = (await load(rows)).map(({ shown, deal, creator }) => ({
        row: shown,
        payee: creator?.details?.payeeName ?? creator?.name ?? nameOnPages(deal),
        invoice: deal.terms.invoice,
        collection: { currency: shown.currency },
      }));
      yield tabulate({ audience: 'team', costs: true, stats }, COLUMNS[name], lines);
    }
  }
  return format === 'csv' ? tableCsv(tables()) : tablesXlsx({ [name]: tables() }, null);
}

/**
 * @param {Queries} db
 * @param {{ filter: BillFilter, format: 'csv' | 'xlsx', now: number }} request
 */
export function exportBills(db, { filter, format, now }) {
  /** @type {(last: BillRow | undefined, limit: number) => Promise<BillRow[]>} */
  const following = (last, limit) =>
    findBills(db, filter, { after: last && positionOfBill(last), limit });
  return exportList(db, { name: 'Bills', format }, following, (rows) => loadBills(db, rows, now));
}

/**
 * @param {Queries} db
 * @param {{ filter: PaymentFilter, format: 'csv' | 'xlsx' }} request
 */
export function exportPayments(db, { filter, format }) {
  /** @type {(last: PaymentRow | undefined, limit: number) => Promise<PaymentRow[]>} */
  const following = (last, limit) =>
    findPayments(db, filter, { after: last && positionOfPayment(last), limit });
  return exportList(db, { name: 'Payments', format }, following, (rows) => loadPayments(db, rows));
}
