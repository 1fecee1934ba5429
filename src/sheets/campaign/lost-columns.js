// What follows when a sheet lacks a column that the campaign's last one had.
import { PRICE_FIELDS, TERM_FIELDS, termAt } from '../../deals/term-fields.js';
import { some } from '../../platform/text.js';
import { accepts, memorised, recalled } from '../answers.js';
import { columnName, quoted } from '../cells/naming.js';
import { isNumber, mostly, withRole } from '../mapping/columns.js';
import { headingKey } from '../mapping/headings.js';
import { question, warning } from '../questions.js';

/** @import { Contents } from '../../collections/collection.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Doubt } from '../mapping/mapping.js' */
/** @import { Table } from '../table.js' */

const FOLLOWED = TERM_FIELDS.filter(({ role }) => !['video', 'id', 'fields'].includes(role));

/** Those whose column is missed when it goes. */
const MISSED = ['guaranteedViews', ...PRICE_FIELDS.map(({ role }) => role)];

/**
 * A column that is still there with another role takes its old term away. One that has gone leaves it.
 * @param {Table} table
 * @param {Column[]} columns
 * @param {Contents} stored
 * @param {Memory} memory
 * @returns {{ cleared: string[], doubts: Doubt[] }} `cleared` are the paths of the terms to take away
 */
export function lostColumns({ exported }, columns, stored, { choices, remembered, remember }) {
  /** @type {ReturnType<typeof lostColumns>} */
  const lost = { cleared: [], doubts: [] };
  remember.priceColumns = remembered.priceColumns;
  // Neither an export nor a list of links is the user's sheet.
  if (exported || columns.length === 1) return lost;

  /** @type {Map<string, string>} by role, the heading of its column last time */
  const last = new Map(recalled(remembered, 'priceColumns'));
  /** @type {typeof last} */
  const next = new Map();
  for (const { role, path, label } of FOLLOWED) {
    const [column] = withRole(columns, role);
    const heading = last.get(role);
    if (column) next.set(role, column.heading ?? column.column);
    if (column || heading === undefined) continue;
    const deals = stored.deals.flatMap((terms) =>
      termAt(terms, path) === undefined ? [] : terms.id,
    );
    if (deals.length === 0) continue;
    if (
      columns.some((one) =>
        one.heading ? headingKey(one.heading) === headingKey(heading) : one.column === heading,
      )
    ) {
      lost.cleared.push(path);
      continue;
    }
    const parameter = `${role}Column`;
    if (
      !MISSED.includes(role) ||
      choices[parameter] ||
      accepts(choices, 'columns') ||
      (role === 'cpm' && choices.cpm)
    )
      continue;
    next.set(role, heading);
    const flag = `the column ${quoted(heading)} is no longer found`;
    const detail = `The column ${quoted(heading)} is no longer found, so ${some(deals.length, 'deal keeps', 'deals keep')} what was stored under ${quoted(label)}. Has it been renamed?`;
    const answers = withRole(columns, null)
      .filter((other) => other.basis === 'proposed' && mostly(other, isNumber))
      .map((other) => ({ label: `It is now ${columnName(other)}`, parameter, value: other.column }))
      .concat({ label: 'Keep what is stored', parameter, value: 'none' });
    lost.doubts.push({
      columns: [],
      question: warning('missing_column', { detail, flag, deals, answers }),
    });
  }
  remember.priceColumns = memorised(next);

  if (withRole(columns, 'video').length === 0 && stored.videos.length > 0 && !choices.videoColumn) {
    const doubt =
      'No column holds video links or ids. Add one, unless every deal is booked and the collection is to have no video';
    lost.doubts.push({ columns: [], question: question(doubt, 'videoColumn', ['none']) });
  }
  return lost;
}
