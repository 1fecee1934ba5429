// Which statuses mean that an order is paid.
import { itemsOf } from '../answers.js';
import { headingKey } from '../mapping/headings.js';
import { columnName, quoted, unreadable, warning } from '../questions.js';

/** @import { Memory } from '../answers.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */

const PAID =
  'paid, completed, complete, processing, partially refunded, succeeded, shipped, delivered';
const UNPAID = `pending, pending payment, on hold, unpaid, authorized, partially paid, failed, expired,
  cancelled, canceled, voided, refunded, draft, checkout draft, trash`;

/** A column with more unknown values than this holds something else, perhaps buyers. */
const MOST_UNKNOWN = 12;

/** @param {Cell | undefined} cell */
export function statusKey(cell) {
  if (!cell) return 'blank';
  return headingKey(cell.text).replace(/^wc /, '') || cell.text.slice(0, 20).replaceAll(',', '');
}

/**
 * @param {Column | undefined} column that of the statuses. Without one, every order is paid
 * @param {Memory} memory
 * @returns {(cell: Cell | undefined, row: number) => boolean}
 */
export function paidCheck(column, { choices, ask }) {
  if (!column) return () => true;
  /** @type {Map<string, boolean>} */
  const meanings = new Map();
  for (const [list, isPaid] of /** @type {const} */ ([
    [PAID, true],
    [UNPAID, false],
    [choices.keepStatuses, true],
    [choices.skipStatuses, false],
  ]))
    for (const text of itemsOf(list)) meanings.set(statusKey({ text }), isPaid);
  const known = meanings.size;

  return (cell, row) => {
    const value = statusKey(cell);
    const isPaid = meanings.get(value);
    if (isPaid !== undefined) return isPaid;
    meanings.set(value, false);
    if (meanings.size - known > MOST_UNKNOWN) {
      throw unreadable(
        `The cells of ${columnName(column)} have too many different values for statuses. Give that column no role.`,
        'statusColumn',
      );
    }
    const status = cell ? `the status ${quoted(cell.text)}` : 'no status';
    ask(
      warning('status', {
        detail: `Row ${row} has ${status}. Are such orders paid?`,
        column: column.column,
        required: true,
        answers: [
          { label: 'They are paid, and count', parameter: 'keepStatuses', value },
          { label: 'They count for nothing', parameter: 'skipStatuses', value },
        ],
      }),
    );
    return false;
  };
}
