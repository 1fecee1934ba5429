// The columns that have no role are kept with their deals, as `fields`.
import { MAX_FIELDS, MAX_FIELD_HEADING, MAX_FIELD_TEXT, TERMS } from '../../deals/terms.js';
import { unescapeText } from '../formats/escaping.js';
import { shownText } from '../formats/grid.js';
import { countsRows } from '../mapping/columns.js';
import { headsCounts } from '../mapping/synonyms.js';
import { columnName } from '../questions.js';

/** @import { Cell } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Line } from './rows.js' */

/** @typedef {{ row: number, column?: string, reason: string }} Unused something in a row that is not stored */

/** @param {string | null} heading in an export */
export const exportedField = (heading) =>
  heading?.startsWith(TERMS.fields.heading)
    ? heading.slice(TERMS.fields.heading.length)
    : undefined;

/** @type {(text: string, most: number) => string} */
const storable = (text, most) => text.replaceAll('\0', '').slice(0, most).toWellFormed().trim();

/** @param {Cell} cell */
function textOf(cell) {
  const text = unescapeText(shownText(cell));
  const link = cell.link?.replace(/^mailto:/, '');
  return link && !text.includes(link) ? `${text} (${link})` : text;
}

/**
 * @param {Column[]} columns those that are kept are marked
 * @param {boolean} exported
 */
export function fieldReader(columns, exported) {
  /** @type {Map<string, Column>} the fields that the sheet decides, by heading */
  const decided = new Map();
  for (const column of columns) {
    const { heading, role, rank, cells } = column;
    const own = exported ? exportedField(heading) : undefined;
    if ((exported && !own && rank < Infinity) || role === 'status' || role === 'platform') continue;
    const name =
      storable((own ?? heading ?? '').replace(/\s+/g, ' '), MAX_FIELD_HEADING) ||
      `Column ${column.column}`;
    const isTaken = decided.has(name) || name === '__proto__';
    decided.set(
      isTaken ? `${storable(name, MAX_FIELD_HEADING - 5)} (${column.column})` : name,
      column,
    );
    const isCount =
      headsCounts(heading ?? '') &&
      cells.some(({ text }) => /^\W?[\d.,' ]+\s?\S?$/.test(text) && !/\p{Sc}/u.test(text));
    if (!role)
      column.kept =
        Boolean(own) || !(isCount || countsRows(column) || (!heading && cells.length === 0));
  }
  const kept = [...decided].filter(([, column]) => column.kept);

  return {
    headings: [...decided.keys()],

    /** @type {(group: Line[], unused: Unused[]) => Record<string, string> | undefined} */
    read(group, unused) {
      if (kept.length === 0) return undefined;
      /** @type {[string, string][]} */
      const fields = [];
      for (const [heading, column] of kept) {
        const texts = group.flatMap(
          ({
            source: {
              cells: { [column.index]: cell },
            },
          }) => (cell ? textOf(cell) : []),
        );
        const text = [...new Set(texts)].join('; ').trim();
        /** @param {string} why */
        const lose = (why) =>
          unused.push({
            row: group[0].row,
            column: column.column,
            reason: `${columnName(column)} ${why}`,
          });
        if (text && fields.length === MAX_FIELDS)
          lose(`is not kept, as a deal has at most ${MAX_FIELDS} other details`);
        else if (text) fields.push([heading, storable(text, MAX_FIELD_TEXT)]);
        if (text.length > MAX_FIELD_TEXT) lose(`is cut after ${MAX_FIELD_TEXT} characters`);
      }
      return fields.length > 0 ? Object.fromEntries(fields) : undefined;
    },
  };
}

/**
 * A row's fields, with the stored ones that the sheet has no column for.
 * @param {Record<string, string> | undefined} stored
 * @param {Record<string, string> | undefined} read
 * @param {Set<string>} headings those of the sheet, in lower case
 */
export function mergeFields(stored, read, headings) {
  if (!stored) return read;
  const others = Object.entries(stored).filter(([heading]) => !headings.has(heading.toLowerCase()));
  const all = [...Object.entries(read ?? {}), ...others].slice(0, MAX_FIELDS);
  return all.length > 0 ? Object.fromEntries(all) : undefined;
}
