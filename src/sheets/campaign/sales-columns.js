// The columns about sales: commissions, promo codes, and the figures that are no prices.
import {
  COMMISSIONS,
  PERCENT,
  PER_ORDER,
  commissionIn,
  isNoCommission,
} from '../cells/commission-cells.js';
import { currencyInHeading } from '../cells/currencies.js';
import { doubt, isMoney, isSettled, mayBeAmount, mostly, withRole } from '../mapping/columns.js';
import { EMPTY } from '../mapping/remembered.js';
import { columnName, quoted, warning } from '../questions.js';
import { hasAccounts } from './awaited.js';

/** @import { Choices } from '../choices.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Answer } from '../questions.js' */

/** @type {(label: string, role: string | null, column: Column) => Answer} */
const giving = (label, role, { column }) => ({
  label,
  parameter: role ? `${role}Column` : 'ignoreColumns',
  value: column,
});

/**
 * The roles that a column is read for. One of commissions gives either kind. One of promo codes that
 * counts orders is still looked for in descriptions, as it would be without that role.
 * @param {Column} column
 * @param {Column[]} columns
 * @returns {string[]}
 */
export function rolesRead({ role, suggests }, columns) {
  if (!role) return [];
  if (COMMISSIONS.includes(role)) return COMMISSIONS;
  const isWatched = role === 'codes' && suggests === 'mustContain' && hasAccounts(columns);
  return isWatched ? [role, 'mustContain'] : [role];
}

/**
 * The column that a role's values come from.
 * @param {Column[]} columns
 * @param {string} role
 * @returns {Column | undefined}
 */
export function columnGiving(columns, role) {
  return (
    withRole(columns, role)[0] ?? columns.find((one) => rolesRead(one, columns).includes(role))
  );
}

/**
 * @param {Column[]} columns are changed
 * @param {Choices} choices
 */
export function doubtSales(columns, choices) {
  for (const column of columns) {
    const { role, basis, cells } = column;
    const goesByCells = isBareSales(column) || (role === PERCENT && !namesPercent(column));
    if (goesByCells && basis === 'proposed' && cells.length === 0) column.doubts.push(EMPTY);
    if (COMMISSIONS.includes(String(role))) doubtCommission(column);
    if (isBareSales(column)) doubtBareSales(column);
  }
  proposeCodes(columns, choices);
  doubtCodesBesideFigures(columns);
}

/** @param {Column} column */
const namesPercent = ({ name }) => /per ?cent|\bpct\b/.test(name);

/**
 * Of two columns headed as commissions, one is often worked out from the other. The role goes to the
 * one that most clearly holds the rates, wherever it stands.
 * @param {Column[]} columns are changed
 */
export function preferClearCommission(columns) {
  const [holder] = withRole(columns, PERCENT);
  if (holder?.basis !== 'proposed') return;
  /** @param {Column} column */
  function clarity(column) {
    if (mostly(column, (cell) => commissionIn(cell)?.role)) return 4;
    if (mostly(column, isMoney)) return 0;
    if (namesPercent(column)) return 3;
    return /\brate\b/.test(column.name) ? 2 : 1;
  }
  const rivals = withRole(columns, null).filter(
    ({ suggests, basis }) => suggests === PERCENT && basis === 'proposed',
  );
  const [clearest] = [holder, ...rivals].sort((a, b) => clarity(b) - clarity(a));
  holder.role = null;
  clearest.role = PERCENT;
}

/**
 * A commission is proposed only where each cell, or else the heading, says what kind it is.
 * @param {Column} column
 */
function doubtCommission(column) {
  const { role, suggests, basis } = column;
  const cells = column.cells.filter((cell) => !isNoCommission(cell));
  // A few cells that cannot be read have a question of their own.
  const others = cells.filter((cell) => !commissionIn(cell));
  const unreadable = others.length * 2 > cells.length ? others[0] : undefined;
  const isNamed = role === PERCENT ? namesPercent(column) : suggests === PER_ORDER;
  const unclear = cells.find((cell) => {
    const found = commissionIn(cell);
    return found && !found.role && (!isNamed || (role === PERCENT && isMoney(cell)));
  });
  const cause = basis === 'proposed' ? (unclear ?? unreadable) : unclear;
  if (!cause || basis === 'documented') return;
  if (basis === 'proposed' && !cells.some(mayBeAmount)) {
    column.role = null;
    return;
  }
  const fault = unclear
    ? `could be ${isMoney(cause) ? '' : 'a per cent, '}an amount for each order, or a commission that is already worked out`
    : 'is not a commission such as 10% or $5 per order';
  const effect = isSettled(column) ? '' : ', so that column is not read';
  const answers = [
    giving(`Go on without column ${column.column}`, null, column),
    ...(isMoney(cause) ? [] : [giving('It holds per cents of revenue', PERCENT, column)]),
    giving('It holds amounts for each order', PER_ORDER, column),
    giving('It holds amounts that are owed as they stand', 'extras', column),
  ];
  const detail = `${quoted(cause.text)} in ${columnName(column)} ${fault}${effect}.`;
  const required = isSettled(column) || undefined;
  const asked = warning('columns', { detail, column: column.column, answers, required });
  doubt(column, 'kind of commission', null, asked);
}

/**
 * Whether a column of "Sales" shows that it holds amounts, and not a number of orders.
 * @param {Column} column
 */
export function holdsRevenue({ heading, cells }) {
  return (
    Boolean(currencyInHeading(heading ?? '')) ||
    cells.some((cell) => isMoney(cell) || /[.,]\d\d?$/.test(cell.text))
  );
}

/** @param {Column} column whether its heading leaves open if it counts orders or their revenue */
function isBareSales({ role, name }) {
  return (role === 'orders' || role === 'revenue') && /sales$/.test(name) && !/\bof\b/.test(name);
}

/** @param {Column} column */
function doubtBareSales(column) {
  const { role, basis, cells } = column;
  if (basis !== 'proposed' || cells.length === 0 || holdsRevenue(column)) return;
  const detail = `${quoted(cells[0].text)} in ${columnName(column)} could be a number of orders or their revenue.`;
  const answers = [
    giving('It holds numbers of orders', 'orders', column),
    giving('It holds revenue', 'revenue', column),
  ];
  doubt(column, 'orders or revenue', role, warning('columns', { detail, answers }));
}

/** @type {(columns: Column[], roles: string[]) => Column | undefined} */
const firstFilled = (columns, roles) =>
  columns.find(({ role, cells }) => roles.includes(String(role)) && cells.length > 0);

/**
 * A commission needs sales to go by. Where the sheet gives none, they are the imported orders that
 * have its promo codes.
 * @param {Column[]} columns
 * @param {Choices} choices
 */
function proposeCodes(columns, choices) {
  const column = columns.find(
    ({ role, suggests, name }) =>
      suggests === 'mustContain' &&
      /code|coupon|voucher/.test(name) &&
      (role ?? suggests) === suggests,
  );
  if (!column || withRole(columns, 'codes').length > 0) return;
  if (!firstFilled(columns, COMMISSIONS) || firstFilled(columns, ['orders', 'revenue'])) return;
  if (choices.codesColumn) column.basis = 'answered';
  const watched = hasAccounts(columns) ? ', and descriptions must still contain them' : '';
  const use = `imported orders that have the codes in ${columnName(column)} count for their deals${watched}`;
  const detail = isSettled(column)
    ? `A commission needs orders, and has none unless ${use}.`
    : `A commission needs orders, so ${use}.`;
  const answers = [
    giving('Count the orders that have these codes', 'codes', column),
    { label: 'Count no orders by these codes', parameter: 'codesColumn', value: 'none' },
  ];
  doubt(column, 'for a commission', 'codes', warning('columns', { detail, answers }));
}

/** @param {Column[]} columns */
function doubtCodesBesideFigures(columns) {
  const codes = firstFilled(columns, ['codes']);
  const figures = firstFilled(columns, ['orders', 'revenue']);
  if (!codes || !figures) return;
  const detail = `A deal that has a code in ${columnName(codes)} goes by imported orders, so its figure in ${columnName(figures)} does not count.`;
  const other = codes.suggests === 'mustContain' && hasAccounts(columns) ? 'mustContain' : null;
  const answers = [
    giving('Go by imported orders', 'codes', codes),
    giving('Go by the sheet’s figures', other, codes),
  ];
  doubt(codes, 'beside figures', 'codes', warning('columns', { detail, answers }));
}
