// What the files of a run need to know of the team's own bank and ledger. It is asked once, and kept.
import { readText, smallJson } from '../../platform/http/json-body.js';
import { closed, described, orNull, record, text } from '../../platform/http/schemas.js';
import { isCurrency } from '../../platform/money.js';
import { FORMAT_NAMES, columnKey, fileFormat } from './formats.js';

/** @import { Faults } from '../../platform/http/json-body.js' */

/** @typedef {{ label: string, hint: string, options?: Record<string, string>, most?: number }} Setting */

const HEADINGS = {
  hint: 'The first row of your own template, if it differs from the usual one',
  most: 2000,
};

export const PAYOUT_SETTINGS = /** @satisfies {Record<string, Setting>} */ ({
  dateOrder: {
    label: 'Order of dates',
    hint: 'As your Xero or QuickBooks writes them',
    options: { 'day-first': 'Day first: 31/01/2027', 'month-first': 'Month first: 01/31/2027' },
  },
  xeroAccount: { label: 'Xero account code', hint: 'From your chart of accounts, such as 400' },
  xeroTax: { label: 'Xero tax rate', hint: 'Its name exactly as Xero shows it' },
  quickbooksAccount: { label: 'QuickBooks account', hint: 'Its name in your chart of accounts' },
  quickbooksTax: { label: 'QuickBooks tax code', hint: 'Exactly as QuickBooks shows it' },
  wiseCurrency: {
    label: 'Currency to pay from at Wise',
    hint: 'By default, that of each bill. The creator gets the bill’s own either way',
  },
  paypalDecimal: {
    label: 'Decimal mark at PayPal',
    hint: 'A point by default',
    options: { point: 'A point: 100.50', comma: 'A comma: 100,50' },
  },
  wiseHeadings: { label: 'Wise headings', ...HEADINGS },
  xeroHeadings: { label: 'Xero headings', ...HEADINGS },
  quickbooksHeadings: { label: 'QuickBooks headings', ...HEADINGS },
});

/** @typedef {Record<keyof typeof PAYOUT_SETTINGS, string | null>} PayoutSettings */

export const SETTING_ENTRIES = /** @type {[keyof PayoutSettings, Setting][]} */ (
  Object.entries(PAYOUT_SETTINGS)
);

/**
 * The headings of a row that was copied from a file or a spreadsheet.
 * @param {string} row
 */
export function headingsIn(row) {
  return row.split(/[,;\t]/).map((heading) => heading.trim().replace(/^"(.*)"$/, '$1'));
}

const schemas = Object.fromEntries(
  SETTING_ENTRIES.map(([name, { label, hint, options }]) => [
    name,
    described(
      {
        ...orNull(text),
        ...(options && {
          title: `${name[0].toUpperCase()}${name.slice(1)}`,
          enum: [...Object.keys(options), null],
        }),
      },
      `${label}. ${hint}`,
    ),
  ]),
);

export const settingsSchema = record('PayoutSettings', schemas);

/** @type {(body: Partial<PayoutSettings>, faults: Faults) => Partial<PayoutSettings>} */
function patchIn(body, faults) {
  /** @type {Partial<PayoutSettings>} */
  const patch = {};
  for (const [name, { most }] of SETTING_ENTRIES)
    if (name in body) patch[name] = readText(name, body[name], faults, most);
  patch.wiseCurrency &&= patch.wiseCurrency.toUpperCase();
  if (patch.wiseCurrency && !isCurrency(patch.wiseCurrency))
    faults.add(
      '/wiseCurrency',
      body.wiseCurrency,
      'the currency must be an ISO 4217 code, such as USD',
    );

  for (const { label, ownHeadings, required = [] } of FORMAT_NAMES.map(fileFormat)) {
    const row = ownHeadings && patch[ownHeadings];
    if (!row) continue;
    const given = headingsIn(row).map(columnKey);
    const missing = required.filter(
      (one) => !one.split('|').some((heading) => given.includes(columnKey(heading))),
    );
    if (/[\r\n]/.test(row)) faults.add(`/${ownHeadings}`, row, 'give only the row of headings');
    else if (missing.length > 0) {
      const reason = `a ${label} file needs these headings too: ${missing.join(', ').replaceAll('|', ' or ')}`;
      faults.add(`/${ownHeadings}`, row, reason);
    }
  }
  return patch;
}

export const settingsPatch = smallJson(
  {
    title: 'PayoutSettingsPatch',
    ...closed(schemas),
    examples: [{ xeroAccount: '400', xeroTax: 'No VAT', dateOrder: 'day-first' }],
  },
  'The settings are',
  patchIn,
);
