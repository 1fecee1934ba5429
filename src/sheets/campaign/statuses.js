// The statuses that do not say whether a deal is booked: unknown ones, and beside proposals also
// blank and vague ones.
import { groupBy } from '../../platform/lists.js';
import { doubt, indexesOf, mostly, withRole } from '../mapping/columns.js';
import { columnName, quoted, rowsInWords, warning } from '../questions.js';
import { BLANK_STATUS, isVagueStatus, statusKey, statusMeaning } from '../row-kinds.js';
import { isBlankDeal } from './blank-statuses.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { ColumnReport, Question } from '../questions.js' */
/** @import { StatusAnswers } from './row-answers.js' */
/** @import { Line } from './rows.js' */

/**
 * @typedef {object} Statuses
 * @property {StatusAnswers} answers
 * @property {boolean} hasProposals whether a row's status says that it is proposed
 * @property {boolean} storesProposals whether the campaign has a proposed deal
 * @property {(key: string) => ReturnType<typeof statusMeaning>} meaningOf in this sheet
 */

/**
 * @param {Row[]} rows
 * @param {ColumnReport[]} columns
 * @param {StatusAnswers} answers
 * @param {Terms[]} stored
 * @returns {Statuses}
 */
export function readStatuses(rows, columns, answers, stored) {
  const [index] = indexesOf(columns, 'status');
  /** A blank is explained for a whole deal, by `applyBlankAnswer`. @param {string} key */
  function answerTo(key) {
    const answer = key ? answers.get(key) : undefined;
    return answer === true ? 'active' : answer || undefined;
  }
  const keys = new Set(rows.map(({ cells, leftOut }) => (leftOut ? '' : statusKey(cells[index]))));
  const hasProposals = [...keys].some(
    (key) => (answerTo(key) ?? statusMeaning(key)) === 'proposed',
  );
  const storesProposals = stored.some(({ proposed }) => proposed);
  /** @param {string} key */
  const mayBeProposal = (key) => (hasProposals || storesProposals) && isVagueStatus(key);
  return {
    answers,
    hasProposals,
    storesProposals,
    meaningOf: (key) => answerTo(key) ?? (mayBeProposal(key) ? undefined : statusMeaning(key)),
  };
}

/**
 * @param {Line[][]} groups those that became deals or videos
 * @param {ColumnReport[]} columns
 * @param {Statuses} statuses
 * @returns {Question[]}
 */
export function statusWarnings(groups, columns, statuses) {
  const [index] = indexesOf(columns, 'status');
  if (index === undefined) return [];
  const { answers, hasProposals, storesProposals, meaningOf } = statuses;
  /** @param {Line} line */
  const keyOf = ({ source }) => statusKey(source.cells[index]);
  const open = groups
    .flatMap((group) =>
      hasProposals && isBlankDeal(group, index)
        ? group
        : group.filter((line) => keyOf(line) && !line.source.kept),
    )
    .sort((a, b) => a.row - b.row);
  const unless = storesProposals ? ', though a deal that is stored as proposed stays so' : '';
  return [...groupBy(open, keyOf)]
    .filter(([key]) => !answers.has(key) && !meaningOf(key))
    .map(([key, alike]) => {
      const text = key ? (alike[0].source.cells[index]?.text ?? '') : BLANK_STATUS;
      const rows = alike.map(({ row }) => row);
      const value = text.replaceAll(',', ' ').slice(0, 200);
      const [has, was] = rows.length > 1 ? ['have', 'were'] : ['has', 'was'];
      const status = key ? `the status ${quoted(text)}` : 'no status';
      return warning('unread_status', {
        detail: `${rowsInWords(rows)} ${has} ${status} in ${columnName(columns[index])}, and ${was} read as going ahead${unless}. What does ${key ? 'that' : 'a blank'} status mean?`,
        flag: `its status, ${quoted(text)}, is not known to mean live or booked`,
        column: columns[index].column,
        rows,
        answers: [
          { label: 'Cancelled or not agreed: leave it out', parameter: 'skipStatuses', value },
          { label: 'Live or booked', parameter: 'keepStatuses', value },
          { label: 'Proposed: not booked yet', parameter: 'proposeStatuses', value },
        ],
      });
    });
}

/**
 * Only one column gives the status, so another that calls a row proposed would be passed over.
 * @param {Row[]} rows
 * @param {Column[]} columns are changed
 */
export function doubtSecondStatus(rows, columns) {
  const [status] = withRole(columns, 'status');
  if (!status) return;
  for (const column of withRole(columns, null)) {
    const holdsStatuses =
      column.suggests === 'status' ||
      (column.basis !== 'documented' && mostly(column, (cell) => statusMeaning(statusKey(cell))));
    if (!holdsStatuses) continue;
    const row = rows.find(({ cells, leftOut }) => {
      if (leftOut || statusMeaning(statusKey(cells[column.index])) !== 'proposed') return false;
      return (statusMeaning(statusKey(cells[status.index])) ?? 'active') === 'active';
    });
    if (!row) continue;
    const detail = `Row ${row.number} has ${quoted(row.cells[column.index]?.text ?? '')} in ${columnName(column)}, but the status is read from ${columnName(status)}, so that row counts as booked.`;
    const answers = [
      { label: `Go by column ${column.column}`, parameter: 'statusColumn', value: column.column },
      { label: `Go by column ${status.column}`, parameter: 'ignoreColumns', value: column.column },
    ];
    doubt(column, 'second status', null, warning('columns', { detail, answers }));
  }
}
