import { signInLocale, signInText } from '../cells/format-signs.js';
import { isOn } from './xlsx-parts.js';

/** @import { Sign } from '../cells/currencies.js' */
/** @import { Budget } from './grid.js' */
/** @import { Parts } from './xlsx-parts.js' */

/**
 * `date` is set for any format of a date or a time, and `clock` if it shows a time of day.
 * @typedef {{ date?: boolean, clock?: boolean, percent?: boolean, symbol?: string, sign?: Sign, struck?: boolean }} Style
 */

/**
 * @param {Parts} parts
 * @param {string} path
 * @param {Budget} budget
 * @returns {Style[]} by the index that cells give
 */
export function readStyles(parts, path, budget) {
  /** @type {Map<number, Style>} */
  const formats = new Map();
  /** @type {boolean[]} */
  const struckFonts = [];
  /** @type {Style[]} */
  const styles = [];
  let section = '';
  parts.visit(path, {
    open(name, attributes) {
      const id = Number(attributes.numFmtId ?? 0);
      budget.spend(1);
      if (['numFmts', 'fonts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) section = name;
      else if (name === 'numFmt' && section === 'numFmts')
        formats.set(id, parseFormat(attributes.formatCode ?? ''));
      else if (name === 'font' && section === 'fonts') struckFonts.push(false);
      else if (name === 'strike' && section === 'fonts')
        struckFonts[struckFonts.length - 1] = isOn(attributes.val ?? '1');
      else if (name === 'xf' && section === 'cellXfs') {
        const struck = struckFonts[Number(attributes.fontId ?? 0)];
        styles.push({ ...(formats.get(id) ?? builtInFormat(id)), struck });
      }
    },
  });
  return styles;
}

/** The ids of the built-in formats that show a date, and of those that show a time of day. */
const DATE_FORMATS = [
  14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58,
];
const CLOCK_FORMATS = [18, 19, 20, 21, 22, 32, 33, 45, 46, 47];

/** @type {(id: number) => Style} */
const builtInFormat = (id) => ({
  percent: id === 9 || id === 10,
  date: DATE_FORMATS.includes(id) || CLOCK_FORMATS.includes(id),
  clock: CLOCK_FORMATS.includes(id),
});

/** The pieces of a format that are a text, a sign in a locale, a look, or a place for digits. */
const PIECE =
  /"([^"]*)"|\\(.)|\[\$([^\]-]*)(?:-([^\]]*))?\]|\[[^\]]*\]|[_*].|([#0?]|General|G\/\p{L}+|E[+-])|([\p{Sc}\p{L}])/giu;

/**
 * @param {string} code such as `#,##0.00\ [$€-407]`
 * @returns {Style}
 */
function parseFormat(code) {
  let symbol = '';
  /** @type {Sign | undefined} */
  let localSign;
  const pattern = code
    .slice(0, 255)
    .split(';')[0]
    .replace(PIECE, (found, quoted, escaped, sign, locale, digits, bare) => {
      if (sign && locale) localSign = signInLocale(sign, locale);
      const text = sign && localSign?.codes.length === 1 ? localSign.codes[0] : sign;
      // Keeps what stands before the number apart from what follows it.
      if (digits) symbol = `${symbol.trimEnd()} `;
      else symbol += quoted ?? escaped ?? bare ?? text ?? '';
      return digits || /^[dmyhs]$/i.test(found) ? found : '';
    });
  // With a comma after its digits, a format shows 1500 as 1.5K, and the value is in full.
  if (/[#0],+(?:\.0+,*)?\s*$/.test(pattern))
    symbol = symbol.replace(/ (?:k|m|mn|mio|tsd|b|bn)\b\.?/i, ' ');
  if (/[dmyhs]/i.test(pattern) && !/#|0\.0/.test(pattern))
    return { date: true, clock: /[hs]/i.test(pattern) };

  // A code beside the sign, as in `[$$-409]0" CAD"`, says more than the sign's locale.
  const written = signInText(symbol);
  return {
    percent: pattern.includes('%'),
    symbol: symbol.trim() || undefined,
    sign: written?.codes.length === 1 ? written : (localSign ?? written),
  };
}
