// Terms that are neither a number nor plain text, as they stand in a cell.
import { accountsOfTerm } from '../../networks/accounts.js';
import { iso } from '../../platform/time.js';
import { plainDigits, unescapeText } from '../formats/escaping.js';
import { quoted } from '../questions.js';
import { dateReader, mayBeDate } from './dates.js';
import { readDeliverables, writeDeliverable } from './deliverable-cells.js';
import { instalmentsReader, writeInstalment } from './instalment-cells.js';
import { numberReader, parseWritten } from './numbers.js';

/** @import { TermField } from '../../deals/term-fields.js' */
/** @import { PairPart, Term } from '../../deals/terms.js' */
/** @import { CellReader } from '../campaign/rows.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { ColumnReading } from './numbers.js' */

const YES = /^(?:yes|y|true|x|1|[✓✔✅]\ufe0f?)$/iu;
const NO = /^(?:no|n|false|0)$/i;

const NOTHING =
  /^(?:no|included|incl\.?|uncapped|no cap|unlimited|\p{Sc}?\s*0(?:[.,]0+)?\s*\p{Sc}?)$/iu;
const NET = /^net ?(?=\d+$)/i;

/** Entries end at a semicolon, a line break, or a comma and a space, except in quotation marks. */
const ENTRY = /(?:"(?:[^"\\]|\\.)*"|[^;\n,]|,(?! ))+/g;
const LONGEST_LIST = 40_000;

/** @param {string} text */
export function isTicked(text) {
  return YES.test(text);
}

/**
 * Such as "No cap" or "$0", where a term is not set.
 * @param {string} text
 */
export function meansNothing(text) {
  return NOTHING.test(text);
}

/**
 * A term's value for an export. A list is written as `100000: 500; 250000: 1000`.
 * @param {Term} term
 * @param {unknown} value
 */
export function cellOfTerm({ kind, pair = {} }, value) {
  if (kind === 'flag' || kind === 'marks') return value ? 'yes' : undefined;
  if (!Array.isArray(value)) return /** @type {string | number | undefined} */ (value);
  /** @param {string | number} part */
  const written = (part) =>
    typeof part === 'number'
      ? plainDigits(part)
      : /^[\p{L}\d](?:[\p{L}\d .()&/%+-]*[\p{L}\d.)%])?$/u.test(part)
        ? part
        : JSON.stringify(part);
  if (kind === 'deliverables') return value.map(writeDeliverable).join('; ');
  if (kind === 'instalments') return value.map(writeInstalment).join('; ');
  if (kind === 'texts')
    return value
      .map((text) => (/^[\w#][^\s;,"]*\w$/.test(text) ? text : JSON.stringify(text)))
      .join('; ');
  return value
    .map((item) =>
      Object.keys(pair)
        .map((name) => written(item[name]))
        .join(': '),
    )
    .join('; ');
}

/** @param {string} text */
const entriesIn = (text) =>
  (unescapeText(text).match(ENTRY) ?? []).map((entry) => entry.trim()).filter(Boolean);

/**
 * The two sides of each entry of a list, as in `100k: $500` or `$500 at 100k views`.
 * @param {Cell} cell
 * @returns {Cell[][] | null}
 */
export function pairsIn({ text, scale, pairs: gathered }) {
  if (gathered) return gathered;
  if (text.length > LONGEST_LIST) return null;
  const pairs = entriesIn(text).map((entry) => {
    const labelled = /^(".*"|[^:=]+)\s*[:=]([^:=]+)$/s.exec(entry);
    if (labelled) return labelled.slice(1);
    const sides = entry.split(/ (?:at|from) |@/i);
    return /\p{Sc}/u.test(sides[1] ?? '') ? sides : sides.toReversed();
  });
  if (pairs.length === 0 || pairs.some((pair) => pair.length !== 2)) return null;
  return pairs.map((pair) => [{ text: pair[0].trim() }, { text: pair[1].trim(), scale }]);
}

/** @type {(cell: Cell) => Cell} */
const bare = (cell) => ({ ...cell, text: cell.text.replace(/\+?(?: (?:views|cpm))?$/i, '') });

/** @type {(term: Pick<Term, 'options'>, text: string) => string | undefined} */
function optionIn({ options = {} }, text) {
  const plain = (/** @type {string} */ words) =>
    words
      .toLowerCase()
      .replace(/[^a-z]/g, '')
      .replace('prorated', 'prorata');
  return Object.keys(options).find((option) =>
    [option, options[option]].map(plain).includes(plain(text)),
  );
}

/**
 * The link behind an account's name counts.
 * @param {Cell} cell
 * @param {string} term the one that names it
 */
function channelIn({ text, link }, term) {
  const { parse } = accountsOfTerm(term);
  const shown = parse(unescapeText(text));
  const behind = link ? parse(link) : shown;
  return 'channel' in shown && !isAccount(behind) ? shown : behind;
}

/** @param {{ channel: string } | { linked: boolean }} found */
const isAccount = (found) => 'channel' in found || found.linked;

/**
 * Whether a cell is meant as an account's handle, id or link.
 * @param {Cell} cell
 * @param {string} [term]
 */
export function namesChannel(cell, term = 'channel') {
  return isAccount(channelIn(cell, term));
}

/**
 * Whether a column's cells have a term's form. One headed "Bonus" that holds only remarks has not.
 * @param {TermField} term
 * @param {Cell[]} cells those that have a value
 */
export function fitsTerm({ role, path, kind, pair, ...term }, cells) {
  const filled = cells.filter(({ text }) => !meansNothing(text));
  /** @param {(cell: Cell) => unknown} test */
  const any = (test) => filled.length === 0 || filled.some(test);
  if (pair)
    return any((cell) => pairsIn(cell)?.some(([, amount]) => parseWritten(bare(amount).text)));
  if (term.options) return any(({ text }) => optionIn(term, text));
  if (kind === 'channel') return any((cell) => namesChannel(cell, path));
  if (kind === 'time') return any(mayBeDate);
  if (kind === 'texts') return any(({ text }) => !YES.test(text));
  if (kind === 'flag' || kind === 'marks') return any(({ text }) => YES.test(text));
  if (role === 'viewCap') return any(({ text }) => parseWritten(text));
  const isDays = /^(?:net ?)?\d{1,3}(?:[.,]00?)?(?: days)?$/i;
  return role !== 'netDays' || filled.every(({ text }) => isDays.test(text));
}

/**
 * A count, with the words that its own column may hold.
 * @param {string} role
 * @param {ColumnReading} reading
 * @returns {CellReader}
 */
export function countReader(role, reading) {
  const read = numberReader(reading, true);
  if (role === 'viewCap' && !reading.exact)
    return (cell) => (meansNothing(cell.text) ? {} : read(cell));
  return role === 'netDays' ? (cell) => read({ ...cell, text: cell.text.replace(NET, '') }) : read;
}

/**
 * @param {TermField} term
 * @param {ColumnReading} reading
 * @returns {CellReader}
 */
export function termReader(term, reading) {
  if (term.pair) return pairsReader(term.pair, reading);
  if (term.kind === 'channel')
    return (cell) => {
      const found = channelIn(cell, term.path);
      return 'channel' in found
        ? { value: found.channel }
        : { reason: `${quoted(cell.text)}: ${found.reason}` };
    };
  if (term.kind === 'texts')
    return ({ text, link }) => {
      if (meansNothing(text) && !reading.exact) return {};
      const holdsCodes =
        term.role === 'codes' || /code|coupon/i.test(reading.columns[reading.index].heading ?? '');
      if (holdsCodes && !reading.exact) return codesIn(text);
      const entries = entriesIn(text.slice(0, LONGEST_LIST)).map((entry) => labelIn(entry));
      // A link may stand behind a word.
      return { value: link && entries.length === 1 && !/[./]/.test(text) ? [link] : entries };
    };
  if (term.kind === 'deliverables')
    return ({ text }) => readDeliverables(entriesIn(text.slice(0, LONGEST_LIST)), labelIn);
  if (term.kind === 'instalments') return instalmentsReader(reading, meansNothing);
  if (term.kind === 'time') return timeReader(term, reading);
  const { options } = term;
  return ({ text }) => {
    if (options) {
      const value = optionIn(term, text);
      return value
        ? { value }
        : { reason: `${quoted(text)} is not one of ${Object.keys(options).join(', ')}` };
    }
    if (YES.test(text)) return { value: true };
    return NO.test(text) ? {} : { reason: `${quoted(text)} is neither yes nor no` };
  };
}

/**
 * The codes in a cell such as "INES15 (15% off)" or "TOM10 / REEL10".
 * @param {string} text
 */
function codesIn(text) {
  const apart = /[;,|\n]| (?:or|and|[/&+]) /i;
  const codes = text
    .slice(0, LONGEST_LIST)
    .replace(/\([^()]*\)|\b(?:promo |discount )?code:? /gi, '')
    .split(apart)
    .flatMap((part) => (part.includes('.') ? part : part.split('/')))
    .flatMap((code) => code.replace(/^[\s"'“]+|[\s"'”]+$/g, '') || []);
  if (codes.length > 0 && !codes.some((code) => /[\s%]/.test(code))) return { value: codes };
  return { reason: `${quoted(text)} is not only codes; put any remark in brackets` };
}

/**
 * Each side's numbers are read as a column of their own would be, with the same questions.
 * @type {(pair: Record<string, PairPart>, reading: ColumnReading) => CellReader}
 */
function pairsReader(pair, reading) {
  const parts = Object.entries(pair).map(([name, { kind }], side) => {
    if (kind === 'text') return { name, read: readLabel };
    const entries = reading.entries.flatMap(({ row, cell }) =>
      (pairsIn(cell) ?? []).map((sides) => ({ row, cell: bare(sides[side]) })),
    );
    const read = numberReader({ ...reading, entries, others: [] }, kind === 'count');
    return { name, read: (/** @type {Cell} */ cell) => read(bare(cell)) };
  });
  const example =
    Object.values(pair)[0].kind === 'text'
      ? 'Usage rights: 500; Discount: -100'
      : '100000: 500; 250000: 1000';

  return (cell) => {
    const { text } = cell;
    if (meansNothing(text)) return {};
    const pairs = pairsIn(cell);
    if (!pairs) return { reason: `${quoted(text)} is not a list such as "${example}"` };
    /** @type {string[][]} */
    const marks = [];
    /** @type {string[] | undefined} */
    let means;
    const value = [];
    for (const sides of pairs) {
      /** @type {Record<string, unknown>} */
      const item = {};
      for (const [side, { name, read }] of parts.entries()) {
        const result = read(sides[side]);
        if ('reason' in result) return result;
        item[name] = result.value;
        if (result.codes) marks.push(result.codes);
        means ??= result.means;
      }
      if (!reading.exact && /^discount/i.test(String(item.label)) && Number(item.amount) > 0)
        return {
          reason: `${quoted(text)} would add the discount; write its amount with a minus sign`,
        };
      value.push(item);
    }
    const codes = marks[0]?.filter((code) => marks.every((mark) => mark.includes(code)));
    return codes?.length === 0
      ? { reason: `${quoted(text)} mixes currencies` }
      : { value, codes, means };
  };
}

/**
 * @param {string} text
 * @returns {string}
 */
function labelIn(text) {
  try {
    return /^".*"$/s.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** @type {CellReader} */
const readLabel = ({ text }) => ({ value: labelIn(text) });

/**
 * No amount rests on these times, so the day is proposed to come first where the order is not clear.
 * A stored date alone ends in UTC, so a day of any other zone is stored as its last moment.
 * @type {(term: Term, reading: ColumnReading) => CellReader}
 */
function timeReader({ wholeDay }, reading) {
  const flag = 'the day was taken to come before the month in its dates';
  const read = dateReader({
    ...reading,
    ask: (question) => reading.ask({ ...question, required: undefined, flag, deals: 'all' }),
  });
  return (cell) => {
    const found = read(cell);
    if ('reason' in found) return found;
    const { value, written, dateAlone } = found;
    if (!wholeDay || !dateAlone) return { value: iso(value) };
    const inUtc = written.isOffsetFixed && written.offset === 0;
    return { value: inUtc ? String(written.toISODate()) : iso(written.endOf('day').toMillis()) };
  };
}
