// A price that is still being negotiated may be a range, a remark, or in another currency. Nothing is
// owed for it, so it is a question, and fails no import.
import { PRICE_FIELDS } from '../../deals/term-fields.js';
import { rowsInWords, warning } from '../questions.js';
import { stageOfDeal } from './stages.js';

/** @import { CurrencyMark } from '../cells/currencies.js' */
/** @import { ColumnReport, Question } from '../questions.js' */
/** @import { Line } from './rows.js' */

const PRICE_ROLES = ['currency', ...PRICE_FIELDS.map(({ role }) => role)];
const MOST_ANSWERED = 500;

/**
 * The marks that say what the sheet's currency is. A proposed row has no say against a heading, a
 * booked row or the campaign.
 * @param {Line[]} lines
 * @param {CurrencyMark[]} marks those of their prices
 * @param {ColumnReport[]} columns
 * @param {string | null} stored
 */
export function decidingMarks(lines, marks, columns, stored) {
  const proposed = new Set(lines.flatMap(({ row, stage }) => (stage === 'proposed' ? row : [])));
  if (proposed.size === 0) return marks;
  /** @param {CurrencyMark} mark */
  const isFirm = ({ row, stated, index }) =>
    !proposed.has(row) || (stated && columns[index].role !== 'currency');
  const firm = marks.filter(isFirm);
  /** @param {string} code */
  const fitsFirm = (code) => firm.every(({ codes }) => codes.includes(code));
  const possible = stored && fitsFirm(stored) ? [stored] : firm[0]?.codes.filter(fitsFirm);
  if (!possible) return marks;
  return marks.filter((mark) => isFirm(mark) || possible.some((code) => mark.codes.includes(code)));
}

/**
 * Leaves a proposed deal's rows without a price, where only that cannot be read.
 * @param {Line[][]} groups the rows of each deal, which are changed
 * @param {ColumnReport[]} columns
 * @returns {Question[]}
 */
export function setOpenPricesAside(groups, columns) {
  const priced = columns.flatMap(({ role, column }) =>
    PRICE_ROLES.includes(String(role)) ? column : [],
  );
  /** @type {{ row: number, reason: string }[]} */
  const unanswered = [];
  for (const group of groups.filter((one) => stageOfDeal(one) === 'proposed')) {
    const errors = group.flatMap((line) => line.errors);
    if (errors.length === 0 || !errors.every(({ column }) => priced.includes(String(column))))
      continue;
    for (const line of group) {
      const [error] = line.errors;
      if (error && !line.source.kept) unanswered.push({ row: line.row, reason: error.reason });
      for (const role of PRICE_ROLES) delete line.values[role];
      Object.assign(line, { errors: [], extra: undefined, hasOpenPrice: true });
    }
  }
  if (unanswered.length === 0) return [];
  const rows = unanswered.map(({ row }) => row);
  const value = rows.slice(0, MOST_ANSWERED).join();
  const [them, proposals] = rows.length > 1 ? ['them', 'proposals'] : ['it', 'a proposal'];
  return [
    warning('unread_price', {
      detail: `In ${rowsInWords(rows).toLowerCase()}, a proposed price was not read: ${unanswered[0].reason}. Mend that, or keep ${them} as ${proposals} with no price? A price that is already stored stays.`,
      flag: 'its proposed price was not read',
      rows,
      answers: [
        { label: `Keep ${them} as ${proposals} with no price`, parameter: 'keepRows', value },
        { label: `Leave ${them} out`, parameter: 'skipRows', value },
      ],
    }),
  ];
}
