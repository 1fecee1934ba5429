// What the text of a number format says of its cells' currency.
import { CURRENCIES } from '../../platform/money.js';
import { currenciesAtHome, currenciesOf, currencyInHeading } from './currencies.js';
import { rolesOfUnit } from './numbers.js';

/** @import { Row } from '../formats/grid.js' */
/** @import { Sign } from './currencies.js' */

/** The countries of Windows' locale ids, where they say which currency a sign is. */
const COUNTRIES = new Map(
  `409:US 540A:US C09:AU 1009:CA C0C:CA 1409:NZ 1004:SG 4809:SG C04:HK 3C09:HK 404:TW 80A:MX 2C0A:AR
   340A:CL 240A:CO 380A:UY 1C0A:DO 4C0A:NI 2009:JM 2C09:TT 411:JP 804:CN 412:KR 41D:SE 414:NO 814:NO
   406:DK 40F:IS 809:GB 4009:IN 420:PK 45B:LK 1C09:ZA 436:ZA
   452:GB 491:GB 45C:US 475:US 300A:US 500A:US 478:CN 43B:NO`
    .split(/\s+/)
    .map((entry) => [parseInt(entry, 16), entry.slice(-2)]),
);

/** Such as the K of `0"K"` or `0"K€"`, which is asked about by itself. No scale comes first. */
const SCALE =
  /(?<!^|\p{L})(?:k|t|m|mn|mio|tsd|bn|thousands?|millions?|lakhs?|crores?|cents)(?!\p{L})/giu;

/** What formats add that is surely no currency. */
const HARMLESS =
  /\b(?:ex|excl?|incl?|plus|vat|gst|tax|net|gross|netto|brutto|ht|ttc|total|flat|fee|each|per|cpm|cpv|views?|videos?|days?)\b/gi;

/** Spreadsheets offer the United States' dollar to everyone, so it may be meant as another. */
const US_FORMAT = 'USD';

/**
 * The sign of a format's `[$sign-locale]`. One that several currencies share is placed by the
 * locale's country, or not at all.
 * @param {string} text
 * @param {string} locale such as `C09` or `en-AU`
 * @returns {Sign}
 */
export function signInLocale(text, locale) {
  const country = /-([A-Z]{2})$/.exec(locale)?.[1] ?? COUNTRIES.get(parseInt(locale, 16) & 0xffff);
  const codes = currenciesOf(text);
  const local = [...(codes ?? []), ...currenciesAtHome(text)].find(
    (code) => code.slice(0, 2) === country,
  );
  if (local === US_FORMAT && codes && codes.length > 1) return { codes, means: [US_FORMAT] };
  if (local) return { codes: [local] };
  return codes?.length === 1 ? { codes } : { codes: codes ?? CURRENCIES, means: [] };
}

/**
 * Any text that is not known to mean something else may be a currency.
 * @param {string} text all that a format adds, with a space in the place of its number
 * @returns {Sign | undefined}
 */
export function signInText(text) {
  const plain = text.replace(SCALE, ' ').trim();
  // In "Z$", the letter says that this is not just any dollar.
  const known = plain.replace(/[\p{L}\p{Sc}]+/gu, (word) => (currenciesOf(word) ? word : ' '));
  const codes = currenciesOf(text) ?? currenciesOf(plain) ?? currencyInHeading(known);
  if (codes) return { codes };
  const unplaced =
    /\p{Sc}/u.test(plain) || (/\p{L}/u.test(plain.replace(HARMLESS, '')) && !rolesOfUnit(plain));
  return unplaced ? { codes: CURRENCIES, means: [] } : undefined;
}

/**
 * Beside another format for dollars, that of the United States was chosen on purpose.
 * @param {Row[]} rows their cells are changed
 */
export function tellDollarsApart(rows) {
  const signed = rows.flatMap(({ cells }) => cells.flatMap((cell) => (cell?.sign ? cell : [])));
  const american = signed.filter(({ sign }) => sign?.means?.includes(US_FORMAT));
  const dollars = american[0]?.sign?.codes.filter((code) => code !== US_FORMAT) ?? [];
  const mixed = signed.some(
    ({ sign }) => !sign?.means && sign?.codes.some((code) => dollars.includes(code)),
  );
  if (mixed) for (const cell of american) cell.sign = { codes: [US_FORMAT] };
}
