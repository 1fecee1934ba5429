// Which statuses mean that an order is paid, or that a refund was made.
import { itemsOf } from '../answers.js';
import { headingKey } from '../mapping/headings.js';
import { columnName, question, quoted, unreadable, warning } from '../questions.js';

/** @import { Memory } from '../answers.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */

const PAID =
  'paid, completed, complete, processing, partially refunded, succeeded, shipped, delivered';
const PENDING = itemsOf(
  'pending, pending payment, on hold, unpaid, authorized, partially paid, failed, expired, draft, checkout draft',
);
const UNPAID = `${PENDING}, cancelled, canceled, voided, refunded, trash`;

/** On a negative row these say that the refund was made, as do the statuses of a paid order. */
const REFUNDED = ['refunded', 'refund', 'blank'];

/** On a negative row these may be said of the order, or of the refund. */
const CALLED_OFF = ['cancelled', 'canceled', 'voided'];

/** A column with more unknown values than this holds something else, perhaps buyers. */
const MOST_UNKNOWN = 12;

/** @param {Cell | undefined} cell */
function statusKey(cell) {
  if (!cell) return 'blank';
  return headingKey(cell.text).replace(/^wc /, '') || cell.text.slice(0, 20).replaceAll(',', '');
}

/** @param {Cell | undefined} status */
export const isPending = (status) => PENDING.includes(statusKey(status));

/** @param {Cell | undefined} status */
export const isPartlyRefunded = (status) => statusKey(status) === 'partially refunded';

/** @typedef {(cell: Cell | undefined, row: number) => boolean} StatusCheck */

/**
 * @param {Column | undefined} column that of the statuses. Without one, every row counts
 * @param {Memory} memory
 * @returns {{ isPaid: StatusCheck, isRefundMade: StatusCheck }}
 */
export function statusChecks(column, { choices, ask }) {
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

  /** @type {(cell: Cell | undefined, row: number, rows: 'orders' | 'refunds') => boolean} */
  function counts(cell, row, rows) {
    if (!column) return true;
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
        detail: `Row ${row} has ${status}. Are such ${rows} paid?`,
        column: column.column,
        required: true,
        answers: [
          { label: 'They are paid, and count', parameter: 'keepStatuses', value },
          { label: 'They count for nothing', parameter: 'skipStatuses', value },
        ],
      }),
    );
    return false;
  }

  return {
    isPaid: (cell, row) => counts(cell, row, 'orders'),
    isRefundMade(cell, row) {
      if (!CALLED_OFF.includes(statusKey(cell)))
        return REFUNDED.includes(statusKey(cell)) || counts(cell, row, 'refunds');
      if (!choices.cancelledRows) {
        const doubt = `Row ${row} has a negative amount and the status ${quoted(cell?.text ?? '')}. Say whether its order or its refund was called off`;
        ask(question(doubt, 'cancelledRows', ['order', 'refund']));
      }
      return choices.cancelledRows === 'order';
    },
  };
}
