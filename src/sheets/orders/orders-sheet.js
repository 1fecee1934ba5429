import { windows1252fromString } from '@exodus/bytes/single-byte.js';
import { badEntries } from '../../platform/problems.js';
import { createMemory } from '../answers.js';
import { encodingWarnings } from '../charsets.js';
import { choicesMade } from '../choices.js';
import { showColumns, withRole } from '../mapping/columns.js';
import { checkOrderCount, noteCutList } from './limits.js';
import { listedReader } from './listed-orders.js';
import { createOrderCells } from './order-cells.js';
import {
  checkContents,
  checkRoles,
  columnsOfSheet,
  columnsOfShop,
  withoutBuyers,
} from './order-columns.js';
import { hasWooCommerceLayout, shopWith } from './order-kinds.js';
import { readOrderRows } from './order-rows.js';
import { findOrderTable } from './order-table.js';
import { shopifyReader } from './shopify-orders.js';

/** @import { Choices } from '../choices.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { Recall } from '../mapping/remembered.js' */
/** @import { Asked } from '../questions.js' */
/** @import { Table } from '../table.js' */
/** @import { Extent, SentOrder } from './sent-orders.js' */

/**
 * The question about a file's letters, if any cell that is read depends on them. A buyer's name does not.
 * @param {Table} table
 * @param {(Cell | undefined)[][]} lists
 */
function encodingQuestions(table, lists) {
  if (!table.assumed) return [];
  /** @param {Cell | undefined} cell */
  const isAffected = (cell) => cell && /[^\0-\x7f]/.test(cell.text);
  const cell = lists.map((cells) => cells.find(isAffected)).find(Boolean);
  return cell ? encodingWarnings({ ...table, rows: [] }, windows1252fromString(cell.text)) : [];
}

/**
 * Reads a shop's export or any other sheet of orders.
 * @param {Uint8Array} bytes
 * @param {Asked} asked is added to
 * @param {object} options
 * @param {number} options.now
 * @param {Choices | null} [options.choices]
 * @param {string} [options.charset] that of the request's Content-Type
 * @param {boolean} [options.preview] whether some cells of the columns that are read may be shown
 * @param {Recall} [options.recall]
 * @param {() => void} [options.onScanned] is called once the bytes are no longer needed
 */
export async function readOrdersSheet(bytes, asked, options) {
  const choices = choicesMade(options.choices);
  const memory = createMemory(choices, {}, asked.questions);
  const table = await findOrderTable(bytes, choices, options.charset);
  const shop = shopWith(table.headings);
  const { columns, mapping } = shop
    ? { columns: columnsOfShop(table, shop, choices), mapping: undefined }
    : await columnsOfSheet(table, memory, options.recall);
  // A shop's columns cannot be chosen. Those of a sheet go into replies.
  if (!shop) {
    asked.columns = withoutBuyers(columns, options.preview);
    encodingQuestions(table, [table.header.cells]).forEach(memory.ask);
    checkRoles(columns);
    checkContents(columns);
  }

  const rows = await readOrderRows(table, columns);
  options.onScanned?.();
  if (!asked.questions.some(({ code }) => code === 'assumed_encoding'))
    encodingQuestions(table, Object.values(rows.cells)).forEach(memory.ask);
  const cells = createOrderCells(rows, columns, memory, options.now);
  const groups = cells.groupById();
  checkOrderCount(groups.size);

  const estimates = { taxIncluded: 0, partlyRefunded: 0, unclearTotals: 0 };
  const isWooCommerce = shop ? shop.name === 'woocommerce' : hasWooCommerceLayout(columns);
  const readOrder =
    shop?.name === 'shopify'
      ? shopifyReader(cells, columns, memory, estimates)
      : listedReader(cells, columns, memory, isWooCommerce);
  /** @type {SentOrder[]} */
  const orders = [];
  for (const [id, places] of groups) {
    const order = readOrder(id, places);
    if (order) orders.push(order);
  }
  if (cells.errors.length > 0) {
    const inOrder = cells.errors.sort((a, b) => Number(a.row) - Number(b.row));
    throw noteCutList(badEntries('invalid_sheet', inOrder));
  }
  const report = {
    source: shop?.name ?? 'sheet',
    sheet: table.sheet,
    rows: rows.numbers.length,
    columns: asked.columns && showColumns(asked.columns),
    skipped: rows.skipped,
    estimates,
  };
  /** @type {Extent} */
  const extent = {
    span: cells.span,
    rules: isWooCommerce ? 'woocommerce' : (shop?.name ?? 'sheet'),
    listsRefunds: withRole(columns, 'refunded').length === 0,
  };
  return { orders, extent, offset: cells.offset(), mapping, report };
}
