// The labels of price lines and bills are stored in settlements and runs, and are cells of exports
// and of files for banks. So they hold plain numbers and ISO dates, which pages write in their own way.
import { dateInWords, moneyInWords } from '../platform/in-words.js';

/** @import { PriceLine } from '../deals/pricing.js' */

/** The kinds of line whose label names an amount. That of an extra is the user's own text. */
const NAMING_AMOUNTS = new Set(['feePerVideo', 'cpm', 'commission', 'cap']);

/**
 * Such as "90,000 views at $20.00 per 1,000".
 * @param {Pick<PriceLine, 'kind' | 'label'>} line
 * @param {string | null} currency
 */
export function lineLabel({ kind, label }, currency) {
  if (!NAMING_AMOUNTS.has(kind)) return label;
  return label
    .replace(/(?<= at |% of )-?[\d,.]+/, (digits) =>
      moneyInWords(Number(digits.replaceAll(',', '')), currency),
    )
    .replace(' video', ' post');
}

/**
 * Such as "50% on 31 Dec 2026".
 * @param {string} label
 */
export function billLabel(label) {
  return label.replace(/\d{4}-\d\d-\d\d$/, (day) => dateInWords(day));
}
