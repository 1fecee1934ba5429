// Which column of a file of orders is which, and whether it holds what its role needs.
import { firstFew } from '../../platform/text.js';
import { columnsOf, doubt, withRole } from '../mapping/columns.js';
import { proposeMapping } from '../mapping/mapping.js';
import { settleScales } from '../mapping/scales.js';
import { accepting, columnName, quoted, unreadable, warning } from '../questions.js';
import { isPrivate } from './ids-and-codes.js';
import { isMisfit } from './misfits.js';
import { ORDERS_SHEET, ORDER_ROLES, kindOfShop } from './order-kinds.js';

/** @import { Memory } from '../answers.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Recall } from '../mapping/remembered.js' */
/** @import { Table } from '../table.js' */
/** @import { Shop } from './order-kinds.js' */

const NEEDED = /** @type {const} */ (['id', 'at', 'net', 'codes']);

/**
 * @param {Table} table
 * @param {Shop} shop
 * @param {Choices} choices
 */
export function columnsOfShop(table, shop, choices) {
  const parameter = Object.keys(choices).find((name) => /Columns?$|^scale$/.test(name));
  if (parameter) {
    throw unreadable(
      `This is an export from ${shop.label}, whose columns cannot be chosen or scaled. Leave out ?${parameter}=.`,
      parameter,
    );
  }
  const columns = columnsOf(table, kindOfShop(shop));
  for (const column of columns) column.basis = 'documented';
  const lacking = Object.entries(shop.needed).flatMap(([role, heading]) =>
    withRole(columns, role).length === 1 ? [] : quoted(heading),
  );
  if (lacking.length === 0) return columns;
  throw unreadable(
    `This looks like an export from ${shop.label}, which needs exactly one column for each of ${firstFew(lacking, 14)}. Export it again with all its columns.`,
  );
}

/**
 * A column that is headed Net has usually had its refunds taken off, and they must not come off twice.
 * @param {Column} refunded
 * @param {Column} net
 */
function doubtRefunds(refunded, net) {
  const isNet = /\bnet|\bliquid/.test(net.name);
  const [refunds, revenue] = [columnName(refunded), columnName(net)];
  const detail = isNet
    ? `The refunds in ${refunds} are not taken off ${revenue}, which is likely to be without them already.`
    : `The refunds in ${refunds} are taken off ${revenue}.`;
  const otherwise = isNet
    ? { label: `Take ${refunded.column} off ${net.column}`, value: refunded.column }
    : { label: `${net.column} is without them already`, value: 'none' };
  const answers = [
    accepting('The columns are right', 'columns'),
    { ...otherwise, parameter: 'refundedColumn' },
  ];
  doubt(refunded, 'twice', isNet ? null : 'refunded', warning('columns', { detail, answers }));
}

/**
 * Proposes the roles in any other sheet, and asks the one question about them.
 * @param {Table} table
 * @param {Memory} memory
 * @param {Recall} [recall]
 */
export async function columnsOfSheet(table, memory, recall) {
  const columns = columnsOf(table, ORDERS_SHEET);
  const confirm = await proposeMapping(table, columns, ORDERS_SHEET, memory, recall);
  const [net] = withRole(columns, 'net');
  const [refunded] = withRole(columns, 'refunded');
  if (net && refunded) doubtRefunds(refunded, net);
  settleScales(table, columns, ['net', 'refunded'], memory);
  if (net?.basis === 'proposed' && !/net|sub ?total/.test(net.name)) {
    const detail = `If ${columnName(net)} includes tax or shipping, commissions are paid on those too.`;
    const answers = [accepting('The columns are right', 'columns')];
    doubt(net, 'gross', 'net', warning('columns', { detail, answers }));
  }
  return { columns, mapping: confirm() };
}

/**
 * An order replaces the stored one, so a sheet with no column of codes would wipe them.
 * @param {Column[]} columns
 */
export function checkRoles(columns) {
  for (const [role, holds] of Object.entries(ORDER_ROLES)) {
    const found = withRole(columns, role);
    const parameter = `${role}Column`;
    if (found.length > 1) {
      const names = found.map(columnName).join(' and ');
      throw unreadable(
        `Only one of ${names} can hold ${holds}. Remove one, or name it with ?${parameter}=.`,
        parameter,
      );
    }
    if (found.length > 0 || !NEEDED.some((needed) => needed === role)) continue;
    const why = role === 'codes' ? ', so these orders would count for no deal' : '';
    throw unreadable(
      `No column holds ${holds}${why}. Add one, or name it with ?${parameter}=.`,
      parameter,
    );
  }
}

/**
 * The columns with only those cells that a preview may show. Most columns are about buyers.
 * @param {Column[]} columns
 * @param {boolean} [preview]
 */
export function withoutBuyers(columns, preview) {
  return columns.map((column) => {
    const isShown = preview && column.role && !isMisfit(column, column.role);
    return {
      ...column,
      cells: isShown ? column.cells.filter((cell) => !isPrivate(column.role, cell)) : [],
    };
  });
}

/**
 * A column of buyers that was given a role by mistake must be neither stored nor quoted row by row.
 * @param {Column[]} columns
 */
export function checkContents(columns) {
  const misfit = columns.find((column) => isMisfit(column, column.role));
  if (!misfit) return;
  const holds = Object(ORDER_ROLES)[String(misfit.role)];
  const parameter = `${misfit.role}Column`;
  throw unreadable(
    `The cells of ${columnName(misfit)} do not look like ${holds}. Correct that column, or name it with ?${parameter}=.`,
    parameter,
  );
}
