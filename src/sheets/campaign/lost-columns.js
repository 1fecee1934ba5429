// What follows when a sheet lacks a column that the campaign's last one had.
import { PRICE_FIELDS, TERM_FIELDS, termAt } from '../../deals/term-fields.js';
import { some } from '../../platform/text.js';
import { accepts, memorised, recalled } from '../answers.js';
import { nameOf, withRole } from '../mapping/columns.js';
import { accepting, question, quoted, warning } from '../questions.js';
import { columnGiving } from './sales-columns.js';

/** @import { Contents } from '../../collections/collection.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Question } from '../questions.js' */
/** @import { Table } from '../table.js' */

const FOLLOWED = TERM_FIELDS.filter(({ role }) => !['video', 'id', 'fields'].includes(role));

/** Those whose column is missed when it goes. */
const MISSED = ['guaranteedViews', ...PRICE_FIELDS.map(({ role }) => role)];

/** A new column for one of these, in the place of another, is likely to be that price renamed. */
const BASES = ['fee', 'feePerVideo', 'cpm'];

/**
 * A column that is still there with another role takes its old term away. One that has gone leaves it.
 * @param {Table} table
 * @param {Column[]} columns
 * @param {Contents} stored
 * @param {Memory} memory
 * @returns {{ cleared: string[], replaced: string[], missing: Question[] }} `cleared` are the paths of the terms to
 *   take away, and `replaced` of those that count as blank cells, so that no deal loses its only price unasked
 */
export function lostColumns({ exported }, columns, stored, { choices, remembered, remember }) {
  /** @type {ReturnType<typeof lostColumns>} */
  const { cleared, replaced, missing } = { cleared: [], replaced: [], missing: [] };
  // Neither an export nor a list of links is the user's sheet.
  const followed = exported || columns.length === 1 ? [] : FOLLOWED;
  /** @type {Map<string, string>} by role, the heading of its column last time */
  const last = new Map(recalled(remembered, 'priceColumns'));
  const hasNewBase = BASES.some(
    (role) =>
      withRole(columns, role)[0]?.cells.length && !stored.deals.some((terms) => role in terms),
  );
  for (const { role, path, label } of followed) {
    const column = columnGiving(columns, role);
    const heading = last.get(role);
    last.delete(role);
    if (column) last.set(role, column.heading ?? column.column);
    if (column || heading === undefined) continue;
    const deals = stored.deals.flatMap((terms) =>
      termAt(terms, path) === undefined ? [] : terms.id,
    );
    const parameter = `${role}Column`;
    if (deals.length === 0) continue;
    const isThere = columns.some((one) => nameOf(one.heading ?? one.column) === nameOf(heading));
    const isDropped = isThere || accepts(choices, 'drops_column', role);
    const isKept = choices[parameter] || (role === 'cpm' && choices.cpm);
    const isReplaced = hasNewBase && BASES.includes(role) && !isKept;
    if (isDropped) cleared.push(path);
    else if (isReplaced) replaced.push(path);
    if (isDropped || isKept || accepts(choices, 'columns') || !MISSED.includes(role)) continue;
    last.set(role, heading);
    const flag = `the column ${quoted(heading)} is no longer found`;
    const detail = `The column ${quoted(heading)} is no longer found, so what is stored under ${quoted(label)} for ${some(deals.length, 'deal')} is ${isReplaced ? 'taken away, for the new price' : 'kept'}. Has it been renamed?`;
    const answers = [
      { label: `Keep the stored ${quoted(label)}`, parameter, value: 'none' },
      accepting(`Take ${quoted(label)} away`, `drops_column:${role}`),
    ];
    if (isReplaced) answers.reverse();
    missing.push(warning('missing_column', { detail, flag, deals, answers }));
  }
  remember.priceColumns = memorised(last);
  if (withRole(columns, 'video').length === 0 && stored.videos.length > 0 && !choices.videoColumn) {
    const doubt =
      'No column holds video links or ids. Add one, unless every deal is booked and the collection is to have no video';
    missing.push(question(doubt, 'videoColumn', ['none']));
  }
  return { cleared, replaced, missing };
}
