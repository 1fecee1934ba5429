import { firstDeliveredAt } from '../../deals/deliverables.js';
import { badEntries } from '../../platform/problems.js';
import { createMemory, itemsOf, rowsIn } from '../answers.js';
import { settleCurrency } from '../cells/currencies.js';
import { encodingWarnings } from '../charsets.js';
import { choicesMade } from '../choices.js';
import { columnsOf, indexesOf, showColumns } from '../mapping/columns.js';
import { columnName, unreadable } from '../questions.js';
import { readingsIn } from '../readings/reading-columns.js';
import { BLANK_STATUS } from '../row-kinds.js';
import { findTable } from '../table.js';
import { applyBlankAnswer } from './blank-statuses.js';
import { columnSums } from './column-sums.js';
import { joinContinued } from './continued-rows.js';
import {
  cellWarnings,
  doubtsOf,
  partlyBooked,
  rowWarnings,
  withoutTotals,
} from './doubtful-rows.js';
import { fieldReader } from './fields.js';
import { layOut } from './layout.js';
import { decidingMarks, setOpenPricesAside } from './open-prices.js';
import { markPayments } from './payments.js';
import { settleMakeGoods } from './price-doubts.js';
import { CAMPAIGN_SHEET } from './proposal.js';
import { groupLines, toEntry } from './row-groups.js';
import { readLines } from './rows.js';
import { joinSecondRows } from './second-rows.js';
import { setSamplesAside } from './stages.js';
import { statusWarnings } from './statuses.js';

/** @import { Contents } from '../../collections/collection.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Recall } from '../mapping/remembered.js' */
/** @import { Asked } from '../questions.js' */
/** @import { Skipped } from '../table.js' */
/** @import { Sheet } from './merge.js' */
/** @import { Line } from './rows.js' */

const REMEMBERED = ['repeated', 'continued', 'decimal', 'dates', 'timezone', 'charset'];

/**
 * Reads a campaign manager's sheet as it was saved. It asks rather than guess.
 * @param {Uint8Array} bytes
 * @param {Asked} asked is added to
 * @param {object} options
 * @param {Contents} options.stored the collection
 * @param {Choices | null} [options.choices] the request's query parameters
 * @param {Choices | null} [options.remembered] the `choices` of the last import
 * @param {Recall} [options.recall]
 * @param {boolean} [options.skipInvalid]
 * @param {string} [options.charset] that of the request's Content-Type
 * @returns {Promise<Sheet>}
 */
export async function readCampaignSheet(bytes, asked, options) {
  const choices = choicesMade(options.choices);
  const table = findTable(
    bytes,
    CAMPAIGN_SHEET,
    choices,
    options.remembered ?? {},
    options.charset,
  );
  if (table.rows.length === 0) throw unreadable('The sheet has no video and no deal.');
  // What was chosen for the user's own sheet says nothing about an export.
  const remembered = (!table.exported && options.remembered) || {};
  const memory = createMemory(choices, remembered, asked.questions);
  const { remember, ask } = memory;
  encodingWarnings(table, bytes).forEach(ask);
  const columns = (asked.columns = columnsOf(table, CAMPAIGN_SHEET));
  const layout = await layOut(table, columns, memory, options);
  const fieldsOf = layout.makesDeals ? fieldReader(columns, table.exported) : undefined;

  const usual = choices.currency?.toUpperCase() ?? options.stored.currency ?? undefined;
  const { skipped, unused, ...read } = readLines(
    table,
    columns,
    { ...layout, currency: usual },
    memory,
  );
  const { lines, doubts } = withoutTotals(read.lines, skipped);
  const currency = currencyOf(lines, columns, options.stored.currency, memory);
  markPayments(lines, columns);

  const answers = {
    repeated: choices.repeated ?? remembered.repeated,
    continued: choices.continued ?? remembered.continued,
    ask,
  };
  if (!table.exported) {
    setSamplesAside(lines, options.stored.videos, unused, memory);
    joinSecondRows(lines, columns);
    joinContinued(lines, columns, answers);
  }
  const blanks = { statuses: layout.statuses, stored: options.stored.deals, skipped };
  const groups = applyBlankAnswer(groupLines(lines), columns, blanks, memory);
  const openPrices = setOpenPricesAside(groups, columns);
  const deals = groups.map((group) => ({ group, ...toEntry(group, columns, answers) }));
  const errors = deals.flatMap((deal) => deal.errors).sort((a, b) => Number(a.row) - Number(b.row));
  const entries = deals.map(({ entry }) => entry);
  if (!table.exported) settleMakeGoods(entries, columns);
  for (const { entry, group } of deals) {
    const fields = entry.kind === 'deal' && fieldsOf?.read(group, unused);
    if (fields) entry.terms.fields = fields;
  }
  const usedGroups = deals.flatMap(({ entry: { kind }, group }) =>
    kind === 'deal' || kind === 'videos' ? [group] : [],
  );
  const used = inSheetOrder(usedGroups);

  const keepsHidden = (choices.hiddenRows ?? remembered.hiddenRows) === 'keep';
  const warnings = [
    ...openPrices,
    ...cellWarnings(used, columns),
    ...(table.exported ? [] : statusWarnings(usedGroups, columns, layout.statuses)),
    ...rowWarnings([
      ...doubts,
      ...doubtsOf(used, columns, { skipped, keepsHidden }),
      ...partlyBooked(deals.flatMap(({ entry, group }) => (entry.kind === 'deal' ? [group] : []))),
    ]),
  ];
  warnings.forEach(ask);
  if (errors.length > 0 && !(options.skipInvalid && used.length > 0))
    throw badEntries('invalid_sheet', errors);
  for (const { entry, errors: own } of deals.filter((deal) => deal.errors.length > 0)) {
    const reasons = new Map(own.toReversed().map(({ row, reason }) => [row, reason]));
    for (const row of entry.rows) {
      const reason = reasons.get(row) ?? `row ${own[0].row} of the same deal cannot be read`;
      skipped.push({ row, code: 'invalid', reason });
    }
  }
  skipped.sort((a, b) => a.row - b.row);
  if (used.length === 0) {
    const why = skipped[0] ? ` (row ${skipped[0].row} is skipped: ${skipped[0].reason})` : '';
    throw unreadable(`The sheet has no video and no deal${why}.`);
  }

  for (const name of REMEMBERED) remember[name] = choices[name] ?? remembered[name];
  // Leaving hidden rows out holds for those rows alone: a filter may hide others next time.
  if (keepsHidden) remember.hiddenRows = 'keep';
  if (table.sheet !== null && (choices.sheet || remembered.sheet === table.sheet)) {
    remember.sheet = table.sheet;
  }
  const totals = new Set(skipped.flatMap(({ row, code }) => (code === 'total' ? row : [])));
  /** @param {string} wanted */
  const skippedAs = (wanted) =>
    namesIn(
      table.rows,
      columns,
      skipped.filter(({ code }) => code === wanted),
    );
  const named = rowsIn(choices, 'skipRows');
  /** @param {number} row */
  const isLeftOutNow = (row) =>
    named.has(row) ||
    choices.hiddenRows === 'skip' ||
    itemsOf(choices.skipStatuses).includes(BLANK_STATUS);
  return {
    entries,
    order: [...new Set(inSheetOrder(groups).flatMap((line) => line.videos))],
    calledOff: skippedAs('cancelled'),
    passedOver: skippedAs('left_out').filter(({ row }) => !isLeftOutNow(row)),
    makesDeals: layout.makesDeals,
    fields: layout.fields.filter(
      (path) =>
        path !== 'makeGoods' ||
        layout.cleared.includes(path) ||
        indexesOf(columns, path).length > 0,
    ),
    cleared: layout.cleared,
    fieldHeadings: fieldsOf?.headings ?? [],
    currency,
    confirmsPayments: columns.some(
      ({ role, basis }) =>
        (role === 'paid' || role === 'paidAt') && (basis !== 'remembered' || !options.remembered),
    ),
    underWay: new Set(
      options.stored.deals
        .filter((terms) => terms.videos.length > 0 || firstDeliveredAt({ terms }) !== null)
        .map(({ id }) => id),
    ),
    exported: table.exported,
    readings: layout.makesDeals ? null : readingsIn(table, columns),
    report: {
      sheet: table.sheet,
      columns: showColumns(columns),
      rows: table.rows.length,
      skipped,
      unused,
      sums: columnSums(
        used,
        columns,
        layout.gathered,
        table.rows.filter(({ number }) => totals.has(number)),
      ),
    },
    mapping: layout.mapping,
    choices,
    remember: table.exported ? (options.remembered ?? {}) : remember,
  };
}

/** @param {Line[][]} groups */
const inSheetOrder = (groups) => groups.flat().sort((a, b) => a.row - b.row);

/** @type {(rows: Row[], columns: Column[], skipped: Skipped[]) => Sheet['calledOff']} */
function namesIn(rows, columns, skipped) {
  const numbers = new Set(skipped.map(({ row }) => row));
  const [id] = indexesOf(columns, 'id');
  const [creator] = indexesOf(columns, 'creator');
  return rows
    .filter(({ number }) => numbers.has(number))
    .map(({ number, cells }) => ({
      row: number,
      id: cells[id]?.text,
      creator: cells[creator]?.text,
    }));
}

/**
 * The sheet's currency. A row in another one becomes invalid. Revenue never changes the currency of
 * prices, and is left unread if it is in another.
 * @param {Line[]} lines
 * @param {Column[]} columns
 * @param {string | null} stored
 * @param {Memory} memory
 */
function currencyOf(lines, columns, stored, { choices, ask }) {
  /** @param {{ index: number }} mark */
  const isRevenue = ({ index }) => columns[index].role === 'revenue';
  const all = lines.flatMap((line) => (line.errors.length > 0 ? [] : line.marks));
  const ofPrices = decidingMarks(
    lines,
    all.filter((mark) => !isRevenue(mark)),
    columns,
    stored,
  );
  const currency = settleCurrency(ofPrices.length > 0 || stored ? ofPrices : all, {
    chosen: choices.currency,
    stored,
    columns,
    ask,
  });
  const ofCampaign = currency ?? stored;
  for (const line of lines) {
    const { marks, errors } = line;
    const others = ofCampaign ? marks.filter(({ codes }) => !codes.includes(ofCampaign)) : [];
    const revenue = others.find(isRevenue);
    if (revenue) {
      const reason = `${revenue.value} is not ${ofCampaign}, and nothing is converted`;
      (line.unwatched ??= []).push({ role: 'revenue', index: revenue.index, reason });
      delete line.values.revenue;
    }
    const foreign =
      (currency || line.stage === 'proposed') && others.find((mark) => !isRevenue(mark));
    if (!foreign) continue;
    const { row, index, value } = foreign;
    const reason = `${columnName(columns[index])} has ${value}, which is not ${ofCampaign}; convert the amount`;
    errors.push({ row, column: columns[index].column, value, reason });
  }
  return currency;
}
