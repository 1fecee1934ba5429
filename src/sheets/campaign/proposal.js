// Proposes roles for a campaign's columns whose headings are not documented.
import { TERM_FIELDS, isNumeric } from '../../deals/term-fields.js';
import { COMMISSIONS } from '../cells/commission-cells.js';
import { currenciesOf, currencyInHeading } from '../cells/currencies.js';
import { looksLikeDate, mayBeDate } from '../cells/dates.js';
import { readDeliverables } from '../cells/deliverable-cells.js';
import { stepsIn } from '../cells/instalment-cells.js';
import { namesChannel } from '../cells/term-cells.js';
import { holdsPosts } from '../cells/videos.js';
import { SHEET_ROLES } from '../choices.js';
import { countsRows, isMoney, isNumber, mostly, withRole } from '../mapping/columns.js';
import { listedForCampaigns, listedForExports } from '../mapping/headings.js';
import { campaignSynonyms } from '../mapping/synonyms.js';
import { isWords, namesPlatform, statusKey, statusMeaning } from '../row-kinds.js';
import { studioFileOf } from '../studio.js';
import { profileIn } from './awaited.js';
import { readEmail } from './emails.js';
import { exportedField } from './fields.js';
import { isDealId } from './rows.js';
import { holdsRevenue } from './sales-columns.js';

/** @import { Cell } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { SheetKind } from '../mapping/mapping.js' */

/** @type {SheetKind} */
export const CAMPAIGN_SHEET = {
  name: 'campaign',
  roles: SHEET_ROLES,
  several: ['video', 'extras', 'bonuses', 'mustContain'],
  listed: (heading, exported) =>
    exported
      ? (listedForExports(heading) ??
        (exportedField(heading) ? { role: null, rank: 0 } : undefined))
      : listedForCampaigns(heading),
  synonyms: campaignSynonyms,
  guess,
};

/**
 * The role that a column's cells give away, whatever its heading.
 * @param {Column} column
 */
function roleByCells(column) {
  const { suggests, heading } = column;
  // "10% on sales" is no instalment.
  if (COMMISSIONS.includes(String(suggests))) return suggests;
  const isSchedule = (/** @type {Cell} */ cell) =>
    stepsIn(cell, heading)?.some(({ size }) => /%$/.test(size));
  if (suggests !== 'paid' && !/note|comment/i.test(heading ?? '') && mostly(column, isSchedule))
    return 'instalments';
  if (suggests === null) return undefined;
  if (
    holdsPosts(column) &&
    ['video', 'creator', 'id', 'instagram', 'deliverables', undefined].includes(suggests)
  )
    return 'video';
  if (mostly(column, namesPlatform)) return 'platform';
  if (mostly(column, ({ text }) => /^(?:[A-Z]{3}|\p{Sc})$/u.test(text) && currenciesOf(text)))
    return 'currency';
  if (
    /channel|youtube|\byt\b|kanal/i.test(heading ?? '') &&
    mostly(column, (cell) => namesChannel({ text: cell.text }))
  )
    return 'channel';
  const account = ['channel', 'instagram'].find((term) =>
    mostly(column, ({ text }) => profileIn({ text })?.terms[term]),
  );
  const isStatus = !suggests && mostly(column, (cell) => statusMeaning(statusKey(cell)));
  return account ?? (isStatus ? 'status' : undefined);
}

/**
 * Whether a column's cells could be what its heading suggests.
 * @param {Column} column
 */
function bearsOut(column) {
  const { suggests, cells, name } = column;
  // A yes or a date would stand for the whole price.
  if (/^paid(?:At)?$/.test(String(suggests)) && /deposit|advance|up ?front|instal+ment/.test(name))
    return suggests === 'paid' && mostly(column, isNumber);
  if (cells.length === 0) return suggests !== 'id';
  // Row numbers shift when a row is added, and would hand one creator's deal to the next.
  if (suggests === 'id')
    return cells.every(({ text }) => isDealId(text) && !/^\d{1,3}$/.test(text));
  if (suggests === 'paidAt' || suggests === 'startsAt') return mostly(column, mayBeDate);
  if (suggests === 'deliverables')
    return cells.every(({ text }) => 'value' in readDeliverables(text.split(/; ?/), String));
  if (suggests === 'email') return mostly(column, (cell) => 'value' in readEmail(cell));
  // The same heading may stand over an amount, a date or a tick.
  if (suggests === 'invoice')
    return mostly(
      column,
      (cell) =>
        /^\S*\d\S*$/.test(cell.text) &&
        !isMoney(cell) &&
        !looksLikeDate(cell) &&
        (!isNumber(cell) || name !== 'invoice' || /#/.test(column.heading ?? '')),
    );
  if (suggests === 'creator') return mostly(column, isWords);
  if (suggests === 'video')
    return (
      mostly(column, ({ text }) => !isNumber({ text })) &&
      !cells.some(({ text }) => text.length > 25)
    );
  const term = TERM_FIELDS.find(({ role }) => role === suggests);
  return !term || !isNumeric(term) || term.role === 'netDays' || mostly(column, isNumber);
}

/** @type {SheetKind['guess']} */
function guess(table, open, give, columns) {
  const isGifted = columns.some(({ heading }) => /product|gift/i.test(heading ?? ''));
  const unplaced = open.filter((column) => !give(column, roleByCells(column)));
  // Of "Quoted price" and "Final fee", the second is the fee.
  const isFinal = (/** @type {Column} */ { heading }) =>
    Number(/final|agreed|total|creator|influencer/i.test(heading ?? ''));
  // "Sales" are revenue if they look like it, or if another column counts the orders.
  for (const column of unplaced.filter(({ suggests }) => suggests === 'orders')) {
    const hasOrders = columns.some((other) => other !== column && other.suggests === 'orders');
    if (/\bsales\b/.test(column.name) && (holdsRevenue(column) || hasOrders))
      column.suggests = 'revenue';
  }
  for (const column of unplaced.toSorted((a, b) => isFinal(b) - isFinal(a))) {
    const isProductsPrice = isGifted && /^(?:price|value)\b/i.test(column.heading ?? '');
    const isSecondVideo = column.suggests === 'video' && withRole(columns, 'video').length > 0;
    if (bearsOut(column) && !isProductsPrice && !isSecondVideo) give(column, column.suggests);
  }
  // Alone, "Payment date" may be when a payment is due.
  for (const column of withRole(open, 'paidAt'))
    if (withRole(columns, 'paid').length === 0 && /payment/i.test(column.heading ?? ''))
      column.role = null;
  if (columns.length === 1) give(columns[0], 'video');
  if (studioFileOf(table)) return;

  const rest = open.filter(({ role, suggests }) => !role && suggests === undefined);
  rest.filter((column) => mostly(column, isWords)).some((column) => give(column, 'creator'));
  const numbers = rest.filter((column) => mostly(column, isNumber) && !countsRows(column));
  const amounts = numbers.filter(
    (column) => mostly(column, isMoney) || currencyInHeading(column.heading ?? ''),
  );
  const isNamed = ['creator', 'video'].every((role) => withRole(columns, role).length > 0);
  const [fee] = amounts.length === 0 && numbers.length === 1 && isNamed ? numbers : amounts;
  if (fee && withRole(columns, 'feePerVideo').length === 0) give(fee, 'fee');
}
