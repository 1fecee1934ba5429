import { serialToTime } from '../cells/dates.js';
import { tellDollarsApart } from '../cells/format-signs.js';
import { columnIndex, textCell } from './grid.js';
import { damaged, isOn } from './xlsx-parts.js';

/** @import { Budget, Cell, Row } from './grid.js' */
/** @import { Visitor } from './xlsx-parts.js' */
/** @import { Style } from './xlsx-styles.js' */

/**
 * @typedef {object} Workbook
 * @property {RichText[]} strings
 * @property {Style[]} styles
 * @property {boolean} from1904
 * @property {boolean} recalculates whether it asks for its formulas to be run when it is opened
 * @property {Budget} budget
 * @property {(attributes: Record<string, string>) => string | undefined} linkOf
 */

/** @typedef {Map<number, Row>} Rows */
/** @typedef {{ text: string, struck: boolean }} RichText */

/** Joins the runs of a rich text, leaving out phonetic guides. */
export function createTextCollector() {
  let joined = '';
  let [phonetic, struck] = [false, false];
  return {
    /**
     * @param {string} name
     * @param {Record<string, string>} attributes
     */
    open(name, attributes) {
      if (name === 'rPh') phonetic = true;
      else if (name === 'strike') struck ||= isOn(attributes.val ?? '1');
    },
    /**
     * @param {string} name
     * @param {string} text
     */
    close(name, text) {
      if (name === 'rPh') phonetic = false;
      else if (name === 't' && !phonetic) joined += text;
    },
    /** @returns {RichText} */
    take() {
      const text = joined.replace(/_x([\da-f]{4})_/gi, (_, code) =>
        String.fromCharCode(parseInt(code, 16)),
      );
      const taken = { text, struck };
      [joined, struck] = ['', false];
      return taken;
    },
  };
}

/**
 * @param {(visitor: Visitor) => void} visit
 * @param {Workbook} workbook
 * @returns {Row[]}
 */
export function readWorksheet(visit, workbook) {
  const { budget } = workbook;
  /** @type {Rows} */
  const rows = new Map();
  const inline = createTextCollector();
  /** @type {Map<string, { formula: string, row: number }>} */
  const sharedFormulas = new Map();
  /** @type {{ cell: Cell, formula: string, shift: number }[]} */
  const linkFormulas = [];
  /** @type {string[]} */
  const merges = [];
  let row = 0;
  let column = -1;
  let hidden = false;
  /** @type {{ type?: string, style?: string, value?: string, formula?: string, shared?: string }} */
  let current = {};

  /** @type {(row: number, column: number, cell: Cell) => void} */
  function put(number, index, cell) {
    const cells = rows.get(number)?.cells ?? [];
    if (cells.length === 0) rows.set(number, { number, cells, hidden });
    budget.check(rows.size, index + 1);
    budget.spend(Math.max(1, index + 1 - cells.length));
    cells[index] = cell;
  }

  function finishCell() {
    const { type, style, value, formula, shared } = current;
    const own = inline.take();
    const rich = type === 'inlineStr' ? own : type === 's' && value ? sharedText(value) : undefined;
    const look = workbook.styles[Number(style ?? 0)] ?? {};
    let cell = rich ? textCell(rich.text) : toCell(type, value, look, workbook.from1904);
    if (formula !== undefined) {
      // A program that wrote the formula without running it left nothing to read, or a 0.
      if (value ? workbook.recalculates && Number(value) === 0 : !cell && type !== 'str')
        cell = { text: `=${formula}`, uncomputed: true };
      const source = formula ? { formula, row } : sharedFormulas.get(shared ?? '');
      if (cell && source && /HYPERLINK\(/i.test(source.formula)) {
        if (formula && shared) sharedFormulas.set(shared, source);
        linkFormulas.push({ cell, formula: source.formula, shift: row - source.row });
      }
    }
    // Also of a text, since a number that is pasted into a column of amounts may be stored as one.
    if (cell && look.sign) cell.sign = look.sign;
    if (cell && (look.struck || rich?.struck)) cell.struck = true;
    if (cell) put(row, column, cell);
  }

  /** @param {string} index */
  function sharedText(index) {
    const rich = workbook.strings[Number(index)];
    if (!rich) throw damaged("a cell's text is missing");
    return rich;
  }

  /** @param {Record<string, string>} attributes */
  function addLink(attributes) {
    const link = workbook.linkOf(attributes);
    if (!link) return;
    const { top, left, bottom } = parseRange(attributes.ref);
    budget.spend(bottom - top + 1);
    for (let number = top; number <= bottom; number++) {
      const cell = rows.get(number)?.cells[left];
      if (cell) cell.link = link;
    }
  }

  visit({
    open(name, attributes) {
      if (name === 'c') {
        column = attributes.r ? parseRange(attributes.r).left : column + 1;
        current = { type: attributes.t, style: attributes.s };
      } else if (name === 'row') {
        row = Number(attributes.r) || row + 1;
        column = -1;
        hidden = isOn(attributes.hidden);
      } else if (name === 'f') current.shared = attributes.si;
      else if (name === 'hyperlink') addLink(attributes);
      else if (name === 'mergeCell') {
        budget.spend(1);
        merges.push(attributes.ref);
      } else inline.open(name, attributes);
    },
    close(name, text) {
      if (name === 'v') current.value = text;
      else if (name === 'c') finishCell();
      else if (name === 'f') current.formula = text;
      else inline.close(name, text);
    },
  });

  for (const { cell, formula, shift } of linkFormulas) cell.link = linkIn(formula, shift, rows);
  for (const { top, left, bottom } of merges.map(parseRange)) {
    const cell = rows.get(top)?.cells[left];
    budget.spend(bottom - top);
    // Only downwards, and only into rows that hold something of their own.
    for (let number = top + 1; cell && number <= bottom; number++) {
      if (rows.has(number)) put(number, left, { ...cell, mergedFrom: top });
    }
  }
  const sorted = [...rows.values()].sort((a, b) => a.number - b.number);
  tellDollarsApart(sorted);
  return sorted;
}

/**
 * @param {string | undefined} type
 * @param {string | undefined} value
 * @param {Style} format
 * @param {boolean} from1904
 * @returns {Cell | undefined}
 */
function toCell(type, value, format, from1904) {
  if (!value) return undefined;
  if (type === 'b') return { text: value === '1' ? 'TRUE' : 'FALSE' };
  // Some programs store a date as ISO text, which has a midnight even if its format shows none.
  if (type === 'd' && format.date && !format.clock)
    return textCell(value.replace(/T[0:.]+Z?$/, ''));
  const number = Number(value);
  if ((type && type !== 'n') || !Number.isFinite(number)) return textCell(value);

  if (format.percent) return { text: `${Number((number * 100).toPrecision(12))}%` };
  if (format.date && Math.abs(number) < 2_900_000) {
    const date = serialToTime(number, from1904 && number >= 1);
    const text = new Date(date).toISOString().slice(number < 1 ? 11 : 0, 19);
    return { text, date, dateAlone: !format.clock && Number.isInteger(number) };
  }
  return { text: String(number), number, symbol: format.symbol, from1904 };
}

/** @param {string} reference such as `B2` or `B2:C4` */
function parseRange(reference) {
  const found = /^\$?([A-Z]{1,3})\$?(\d{1,7})(?::\$?[A-Z]{1,3}\$?(\d{1,7}))?$/.exec(reference);
  if (!found) throw damaged('a cell has no proper address');
  const top = Number(found[2]);
  return { top, left: columnIndex(found[1]), bottom: Math.max(top, Number(found[3] ?? top)) };
}

/**
 * The address in a HYPERLINK formula that is made of texts and cells joined with `&`.
 * @param {string} formula
 * @param {number} shift how far down a shared formula was copied
 * @param {Rows} rows
 */
function linkIn(formula, shift, rows) {
  const piece = /\s*(?:"([^"]*)"|\$?([A-Z]{1,3})(\$?)(\d+))\s*([&,;)])/y;
  piece.lastIndex = formula.search(/HYPERLINK\(/i) + 'HYPERLINK('.length;
  let link = '';
  for (let count = 0; count < 10; count++) {
    const found = piece.exec(formula);
    if (!found) break;
    const [, text, letters, fixed, row, next] = found;
    link +=
      text ?? rows.get(Number(row) + (fixed ? 0 : shift))?.cells[columnIndex(letters)]?.text ?? '';
    if (next !== '&') return link;
  }
  return undefined;
}
