import { CURRENCIES, isCurrency } from '../../platform/money.js';
import { badItem } from '../answers.js';
import { columnName, question } from '../questions.js';

/** @import { Memory } from '../answers.js' */
/** @import { ColumnReport } from '../questions.js' */

const DOLLARS = 'USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP BRL UYU DOP JMD TTD BSD BBD FJD NAD';

/** What people write that Intl does not, or not for all of these currencies. */
const SPELLINGS = new Map(
  Object.entries({
    '$ DOLLAR DOLLARS': DOLLARS,
    'US$ $US': 'USD',
    C$: 'CAD NIO',
    AU$: 'AUD',
    S$: 'SGD',
    '£': 'GBP EGP GIP',
    POUNDS: 'GBP',
    '¥': 'JPY CNY',
    '円 YEN': 'JPY',
    'RMB 元 YUAN': 'CNY',
    KR: 'SEK NOK DKK ISK',
    'RS RUPEES': 'INR PKR LKR NPR',
    'EURO EUROS': 'EUR',
    ZŁ: 'PLN',
    KČ: 'CZK',
    FT: 'HUF',
    RP: 'IDR',
    RM: 'MYR',
    FR: 'CHF',
    'РУБ РУБЛЕЙ РУБЛЯ Р RUBLES ROUBLES': 'RUB',
    ГРН: 'UAH',
    ЛВ: 'BGN',
    LEI: 'RON',
    TL: 'TRY',
    원: 'KRW',
    บาท: 'THB',
    Đ: 'VND',
    REAIS: 'BRL',
    PESOS: 'MXN ARS CLP COP UYU DOP PHP',
  }).flatMap(([signs, codes]) => signs.split(' ').map((sign) => [sign, codes.split(' ')])),
);

/** What a bare `$`, `£`, `₩` or `C$` means when nothing says otherwise. */
const USUAL = ['USD', 'GBP', 'KRW', 'CAD'];

/** Codes and signs that in a heading are more likely words. */
const WORDS = new Set(
  'ALL TOP TRY CUP PEN MAD BOB GEL SOS MOP BAM RON FT FR RM RP RS KR Р Đ TL LEI 원'.split(' '),
);

/** @param {string} mark */
const keyOf = (mark) =>
  mark
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s.()]/g, '');

/** @type {(currency: string, currencyDisplay: 'symbol' | 'narrowSymbol') => string} */
function intlSign(currency, currencyDisplay) {
  const format = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay });
  return keyOf(format.formatToParts(1).find(({ type }) => type === 'currency')?.value ?? '');
}

/**
 * The currencies of each sign. Those that are `atHome` are clear only in their own country: R, K and
 * Ar are also words or scales, and T$ is also a thousand dollars.
 */
function listSigns() {
  const anywhere = new Map(SPELLINGS);
  /** @type {Map<string, string[]>} */
  const atHome = new Map();
  /** @type {(signs: Map<string, string[]>, sign: string, code: string) => unknown} */
  const add = (signs, sign, code) => signs.set(sign, [...new Set(signs.get(sign)).add(code)]);
  for (const code of CURRENCIES) {
    const wide = intlSign(code, 'symbol');
    const narrow = intlSign(code, 'narrowSymbol');
    if (/\p{Sc}/u.test(wide)) add(anywhere, wide, code);
    add(/\p{Sc}/u.test(narrow) && !/\p{L}\$/u.test(narrow) ? anywhere : atHome, narrow, code);
  }
  return { anywhere, atHome };
}

/**
 * Listed on first use, as most threads read no sheet.
 * @type {ReturnType<typeof listSigns> | undefined}
 */
let listed;
const signs = () => (listed ??= listSigns());

/**
 * The currencies that a code or a sign, or both together, can stand for.
 * @param {string} mark
 * @returns {string[] | undefined}
 */
export function currenciesOf(mark) {
  const key = keyOf(mark);
  const code = key.replace(/\p{Sc}/u, '');
  return signs().anywhere.get(key) ?? (isCurrency(code) ? [code] : undefined);
}

/**
 * The currencies that have this sign only in their own country.
 * @param {string} mark
 */
export function currenciesAtHome(mark) {
  return signs().atHome.get(keyOf(mark)) ?? [];
}

/**
 * The currency that a heading such as `Fee (EUR)` or `USD$ Rate` names.
 * @param {string} heading
 */
export function currencyInHeading(heading) {
  const marks = (heading.toUpperCase().match(/[\p{L}\p{Sc}]+/gu) ?? [])
    .filter((word) => !WORDS.has(word) || heading.toUpperCase().includes(`(${word})`))
    .map((word) => currenciesOf(word) ?? currenciesOf(word.replace(/\p{L}/gu, '')))
    .filter((codes) => codes !== undefined);
  return marks.sort((a, b) => a.length - b.length)[0];
}

/**
 * @typedef {object} Sign
 * @property {string[]} codes the currencies that it can stand for
 * @property {string[]} [means] the only ones that it is taken for without being told. One that
 *   cannot be placed has none
 */

/**
 * A sign in a sheet. It is `stated` in a heading or a column of currencies, and otherwise an amount's own.
 * @typedef {Sign & { row: number, index: number, value: string, stated: boolean }} CurrencyMark
 */

/** @param {string} chosen as `?currency=` */
export function chosenCurrency(chosen) {
  if (isCurrency(chosen.toUpperCase())) return chosen.toUpperCase();
  throw badItem('currency', chosen, 'is not an ISO 4217 code, such as USD');
}

/**
 * The one currency of a sheet's amounts, or null where nothing names one.
 * @param {CurrencyMark[]} marks
 * @param {{ chosen: string | undefined, stored: string | null, columns: ColumnReport[], ask: Memory['ask'] }} known
 */
export function settleCurrency(marks, { chosen, stored, columns, ask }) {
  if (chosen !== undefined) return chosenCurrency(chosen);
  if (marks.length === 0) return null;

  const statements = marks.filter(({ stated, codes }) => stated && codes.length === 1);
  const own = statements[0]?.codes[0] ?? stored;
  /** @param {Sign} sign */
  const likely = ({ codes, means }) => {
    if (means) return means;
    if (own && codes.includes(own)) return [own];
    const usual = USUAL.find((code) => codes.includes(code));
    return usual ? [usual] : codes;
  };
  /** @param {CurrencyMark} mark */
  const where = (mark) => `${mark.value} in row ${mark.row} of ${columnName(columns[mark.index])}`;
  /** @type {(doubt: string, options: string[]) => null} */
  function unknown(doubt, options) {
    ask(question(doubt, 'currency', options));
    return null;
  }

  let possible = marks[0].codes;
  let witness = marks[0];
  for (const mark of marks) {
    if (mark.codes === witness.codes) continue;
    const shared = possible.filter((code) => mark.codes.includes(code));
    if (shared.length === 0) {
      return unknown(
        `The sheet mixes currencies: ${where(witness)}, and ${where(mark)}. A collection has one, and nothing is converted: rows in another are invalid`,
        [...new Set(marks.flatMap(likely))],
      );
    }
    if (shared.length < possible.length) witness = mark;
    possible = shared;
  }
  const options = likely({ codes: possible });

  // A sign does not take its meaning from other amounts: "$" beside "A$" may well be another dollar.
  const doubted = marks.find(
    (mark) => !mark.stated && !likely(mark).some((code) => options.includes(code)),
  );
  if (doubted) {
    const offered = [...new Set([...likely(doubted), ...(options.length === 1 ? options : [])])];
    const doubt =
      likely(doubted).length === 0
        ? `The number format of ${where(doubted)} may name a currency, but it is not clear which`
        : `The sign of ${where(doubted)} may stand for ${offered.join(' or ')}`;
    const advice = 'Give its code, such as EUR, or write that in the heading. Nothing is converted';
    return unknown(`${doubt}. ${advice}`, offered);
  }
  if (options.length === 1) return options[0];
  return unknown(`The sign of ${where(witness)} stands for several currencies`, options);
}
