import { nameKey } from '../../platform/text.js';
import { indexesOf } from '../mapping/columns.js';
import { headingKey } from '../mapping/headings.js';
import { columnName, question } from '../questions.js';
import { withoutFigures } from './figures.js';

/** @import { Memory } from '../answers.js' */
/** @import { ColumnReport } from '../questions.js' */
/** @import { Line } from './rows.js' */

const WHOLE_DEAL = /\b(?:total|package|contract)\b/;

/** @param {Line} line */
const hasTerms = ({ values }) =>
  Object.keys(withoutFigures(values)).some(
    (role) => !['creator', 'startsAt', 'makeGoods'].includes(role),
  );

/**
 * Joins the further rows of a deal that has a row for each video. Saving as CSV leaves merged cells
 * blank, so such a row looks the same as a video that is in no deal.
 * @param {Line[]} lines are changed
 * @param {ColumnReport[]} columns
 * @param {{ continued: string | undefined, repeated: string | undefined, ask: Memory['ask'] }} answers
 */
export function joinContinued(lines, columns, { continued, repeated, ask }) {
  if (indexesOf(columns, 'creator').length === 0) return;
  const feeColumn = columns[indexesOf(columns, 'fee')[0]];
  const feeIsWhole = WHOLE_DEAL.test(headingKey(feeColumn?.heading ?? ''));

  /** @type {Line | undefined} */
  let first;
  lines.forEach((line, place) => {
    const { id, creator, fee } = line.values;
    const follows =
      id === undefined &&
      lines[place - 1]?.row === line.row - 1 &&
      (creator === undefined ||
        nameKey(String(creator)) === nameKey(String(first?.values.creator ?? '')));
    if (line.joins !== undefined) return;

    if (first && follows && line.videos.length > 0 && line.errors.length === 0 && !hasTerms(line)) {
      if (!continued) {
        const detail = `Row ${line.row} has a video and no terms, so it could be part of the deal in row ${first.row} or stand apart from it`;
        ask(question(detail, 'continued', ['join', 'apart']));
      }
      if (continued === 'join') line.joins = first.row;
      return;
    }
    // Skipping a bad link alone would take its video out of the stored deal.
    if (first && follows && continued === 'join' && creator === undefined && !hasTerms(line)) {
      line.joins = first.row;
      return;
    }
    if (first && follows && feeIsWhole && fee && fee === first.values.fee) {
      if (!repeated) {
        const detail = `Rows ${first.row} and ${line.row} have the same creator and the same amount in ${columnName(feeColumn)}, which could count once or add up`;
        ask(question(detail, 'repeated', ['once', 'sum']));
      }
      if (repeated === 'once') {
        line.joins = first.row;
        return;
      }
    }
    first = hasTerms(line) || line.errors.length > 0 ? line : undefined;
  });
}
