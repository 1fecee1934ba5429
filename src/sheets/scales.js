// Headings and number formats that may scale a column's numbers, such as "(T€)".
import { Problem } from '../platform/problems.js';
import { badItem, itemsOf, memorised, recalled } from './answers.js';
import { currenciesOf } from './cells/currencies.js';
import { numbersIn, rolesOfUnit } from './cells/numbers.js';
import { columnName, quoted } from './cells/question.js';
import { columnsNamed, keyOfHeading } from './columns.js';
import { valued } from './formats/grid.js';
import { FEES, FORECAST, headingKey } from './headings.js';
import { warning } from './warnings.js';

/** @import { Memory } from './answers.js' */
/** @import { ColumnReport } from './cells/question.js' */
/** @import { Table } from './table.js' */

const SCALES = {
  1: 'As they stand',
  1000: 'In thousands',
  10_000: 'In ten thousands',
  100_000: 'In hundred thousands (lakhs)',
  1_000_000: 'In millions',
  0.01: 'In cents',
};

const OTHER_UNIT =
  /\b(?:k|m|000s?|pence|thousands?|millions?|lakhs?|crores?|teur|tsd|mio|cents|hours|weeks|months)\b/;
const SCALING_NOTE =
  /\bin (?:\S+ )?(?:thousands|millions|lakhs|crores|'?000s?|tausend|tsd|teur)\b|\p{Sc} ?'?000|\b[TkK]\p{Sc}|\ben (?:milliers|miles)\b|в тыс|[千万百][円元]|[천만] ?원/iu;
/** Numbers that have grown by this much since their scale was given are likely to be in full now. */
const OUTGROWN = 100;
const PER_THOUSAND =
  /\b(?:at )?(?:\d+ ?k?|1 000) views\b|\bper (?:1 000|1000|1k|thousand|mille)\b/g;
const INCLUDED =
  /\b(?:ex|exc|excl|excluding|inc|incl|including|plus|zzgl|inkl)\b(?: \d+ percent)?(?: \p{L}+)?/gu;
const UNDERSTOOD = new RegExp(
  `^(?:${FEES}|${FORECAST}|in|of|at|on|the|per|top|all|vat|gst|tax|taxes|mwst|ust|iva|tva|btw|ht|ttc|net|gross|netto|brutto|total|flat|fixed|agreed|final|paid|min|max|optional|if|any|cpm|cpv|views?|videos?|days?|deal|youtube|yt)$`,
);

/**
 * Whether a text has a word that is neither a currency nor known to leave a number as it is.
 * @param {string} text
 */
export function hasUnknownWord(text) {
  return headingKey(text.replace(/[\p{L}\p{Sc}]+/gu, (word) => (currenciesOf(word) ? ' ' : word)))
    .replace(PER_THOUSAND, '')
    .replace(INCLUDED, '')
    .split(' ')
    .some((word) => word && !UNDERSTOOD.test(word));
}

/**
 * What stands in brackets, touches a currency's sign, or follows a comma or "in". The other words
 * name the column, and have either been recognised or been explained by the user.
 * @param {string} heading
 */
const unreadPartOf = (heading) =>
  heading
    .normalize('NFKC')
    .match(/[([【][^)\]】]*[)\]】]?|\S*\p{Sc}\S*|(?<=, | in | en | в ).+|[万萬千만천].?$/gu)
    ?.find(hasUnknownWord);

/** @param {string | null} heading */
const namesOtherUnit = (heading) =>
  OTHER_UNIT.test(
    headingKey((heading ?? '').replace(/¢|\(p\)/, ' cents ')).replace(
      /\b1 000 views|per (?:1 000|thousand)/,
      '',
    ),
  );

/**
 * The scales that the request gives, by column. A bare number is for every column in doubt.
 * @param {string | undefined} list
 * @param {ColumnReport[]} columns
 */
function chosenScales(list, columns) {
  const keys = columns.map(({ heading }) => keyOfHeading(heading));
  return new Map(
    itemsOf(list).map((item) => {
      const [, name, digits] = /^(?:(.+):)?(\d{1,10}(?:\.\d{1,6})?)$/.exec(item) ?? [];
      const index = name ? columnsNamed(name, keys)?.[0] : -1;
      if (index === undefined || !(Number(digits) > 0))
        throw badItem('scale', item, 'is not a column and a factor, such as C:1000');
      return [index, Number(digits)];
    }),
  );
}

/**
 * Scales the cells of the columns that the user has explained, and warns of the others. A heading
 * that surely scales its numbers is refused until it is explained.
 * @param {Table} table its cells are changed
 * @param {ColumnReport[]} columns
 * @param {number[]} indexes of the columns whose numbers are read
 * @param {Memory} memory
 */
export function settleScales({ rows, notes }, columns, indexes, { choices, remembered, remember }) {
  const chosen = chosenScales(choices.scale, columns);
  const note = notes.find((text) => SCALING_NOTE.test(text));
  /** @type {Map<string, { scale: number, largest: number }>} */
  const known = new Map(recalled(remembered, 'scales'));
  const warnings = indexes.flatMap((index) => {
    const { column, heading } = columns[index];
    const filled = rows.flatMap(({ number, cells }) => {
      const cell = valued(cells[index]);
      return cell ? { number, cell } : [];
    });
    const symbols = [...new Set(filled.flatMap(({ cell }) => cell.symbol ?? []))].filter(
      (symbol) => !rolesOfUnit(symbol) && hasUnknownWord(symbol),
    );
    const scaled = namesOtherUnit(heading);
    const own = scaled ? heading : unreadPartOf(heading ?? '');
    const part = own ?? note;
    const doubted = filled.filter(({ cell }) => part || symbols.includes(cell.symbol ?? ''));

    // A format that is gone takes its answer with it.
    const key = JSON.stringify([heading ?? column, own ? [] : (note ?? symbols)]);
    const inDoubt = scaled || doubted.length > 0;
    const given = chosen.get(index) ?? (inDoubt ? chosen.get(-1) : undefined);
    const before = known.get(key);
    const largest =
      given || before
        ? filled.reduce((most, { cell }) => Math.max(most, ...numbersIn(cell)), 0)
        : 0;
    const holds = before && (before.scale <= 1 || largest < before.largest * OUTGROWN);
    const scale = given ?? (holds ? before.scale : undefined);
    known.delete(key);
    if (scale !== undefined) {
      known.set(key, { scale, largest });
      for (const { cell } of inDoubt ? doubted : filled) cell.scale = scale;
      return [];
    }
    const answers = Object.entries(SCALES).map(([factor, label]) => ({
      label,
      parameter: 'scale',
      value: `${column}:${factor}`,
    }));
    if (scaled) {
      const detail = `The heading of ${columnName(columns[index])} says that its numbers are scaled. Write amounts and views in full, and windows in days, under a plain heading.`;
      throw new Problem('invalid_sheet', detail, { columns, parameter: 'scale', answers });
    }
    if (doubted.length === 0) return [];
    const name = columnName(columns[index]);
    const what =
      part && !own
        ? `The note ${quoted(part)} was not applied to ${name}`
        : `${quoted(own?.trim() ?? symbols[0])} in the ${own ? 'heading' : 'number format'} of ${name} was not understood`;
    return warning('unread_heading', {
      detail: `${what}, so ${quoted(doubted[0].cell.text)} was read as it stands. How are its numbers meant?`,
      flag: what,
      column,
      rows: doubted.map(({ number }) => number),
      answers,
    });
  });
  remember.scales = memorised(known);
  return warnings;
}
