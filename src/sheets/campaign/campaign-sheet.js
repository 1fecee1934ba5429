import { badEntries } from '../../platform/problems.js';
import { settleCurrency } from '../cells/currencies.js';
import { checkChoices, columnName } from '../cells/question.js';
import { encodingWarnings } from '../charsets.js';
import { SHEET_CHOICES } from '../choices.js';
import { indexesOf } from '../columns.js';
import { campaignVocabulary } from '../headings.js';
import { readingsIn } from '../readings/reading-columns.js';
import { emptySheet, findTable } from '../table.js';
import { watchWarnings } from './channel-column.js';
import { columnSums, withStatedTotals } from './column-sums.js';
import { joinContinued } from './continued-rows.js';
import { doubtsOf, rowWarnings, statusWarnings, withoutTotals } from './doubtful-rows.js';
import { layOut } from './layout.js';
import { awaitedWarnings, postlessWarnings } from './other-networks.js';
import { perVideoWarnings, settleMakeGoods } from './price-columns.js';
import { groupLines, toEntry } from './row-groups.js';
import { readLines } from './rows.js';
import { joinSecondRows } from './second-rows.js';
import { chargesInRemarks, columnWarnings, extraWarnings } from './unread-columns.js';

/** @import { ColumnReport } from '../cells/question.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Sheet } from './merge.js' */
/** @import { Line } from './rows.js' */

const REMEMBERED = ['cpm', 'repeated', 'continued', 'decimal', 'dates', 'timezone', 'charset'];

/**
 * Reads a campaign manager's sheet as it was saved. Where it could be read in two ways, this
 * throws `ambiguous_sheet` rather than guess. What it cannot account for, it warns of.
 * @param {Uint8Array} bytes
 * @param {object} [options]
 * @param {Choices | null} [options.choices] the request's query parameters
 * @param {Choices | null} [options.remembered] the `choices` of the last import
 * @param {boolean} [options.skipInvalid]
 * @param {string | null} [options.currency] the stored collection's
 * @param {string} [options.charset] that of the request's Content-Type
 * @returns {Promise<Sheet>}
 */
export async function readCampaignSheet(bytes, options = {}) {
  const choices = checkChoices(options.choices, SHEET_CHOICES);
  const table = findTable(
    bytes,
    campaignVocabulary,
    choices,
    options.remembered ?? {},
    options.charset,
  );
  if (table.rows.length === 0) throw emptySheet('no video and no deal');
  // What was chosen for the user's own sheet says nothing about an export.
  const remembered = (!table.exported && options.remembered) || {};
  /** @type {Choices} */
  const remember = {};
  const layout = layOut(table, { choices, remembered, remember });
  const { columns, fields, gathered, namesChannels } = layout;

  const read = readLines(table, columns, {
    choices,
    remembered,
    hasTerms: fields.length > 0,
    namesChannels,
  });
  const { skipped } = read;
  const { lines, doubts } = withoutTotals(read.lines, skipped);
  const currency = currencyOf(lines, columns, choices.currency, options.currency ?? null);

  const repeated = choices.repeated ?? remembered.repeated;
  if (!table.exported) {
    joinSecondRows(lines, columns);
    joinContinued(lines, columns, {
      continued: choices.continued ?? remembered.continued,
      repeated,
    });
  }
  const deals = groupLines(lines).map((group) => ({ group, ...toEntry(group, columns, repeated) }));
  const errors = deals.flatMap((deal) => deal.errors).sort((a, b) => Number(a.row) - Number(b.row));
  const entries = deals.map(({ entry }) => entry);
  if (!table.exported && !remember.makeGoodsColumn) settleMakeGoods(entries, columns);
  const used = deals
    .flatMap(({ entry: { kind }, group }) => (kind === 'deal' || kind === 'videos' ? group : []))
    .sort((a, b) => a.row - b.row);
  if (errors.length > 0 && !(options.skipInvalid && used.length > 0)) {
    throw badEntries('invalid_sheet', errors, { columns });
  }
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
    throw emptySheet(`no video and no deal${why}`);
  }

  // A row that was skipped for having no terms may have them in a column that was not read.
  const numbers = new Set(
    [...used, ...skipped.filter(({ code }) => code === 'no_video')].map(({ row }) => row),
  );
  const rows = table.rows.filter(({ number }) => numbers.has(number));
  const unvouched = new Set(used.flatMap(({ row, source }) => (source.kept ? [] : row)));
  const keepsHidden = (choices.hiddenRows ?? remembered.hiddenRows) === 'keep';
  const warnings = [
    ...encodingWarnings(table, bytes),
    ...columnWarnings(table, rows, columns, layout),
    ...extraWarnings(
      [...layout.unreadExtras, ...chargesInRemarks(rows, columns, layout.accounted)],
      columns,
      unvouched,
    ),
    ...(remember.feeColumn ? [] : perVideoWarnings(entries, columns)),
    ...watchWarnings(used, columns),
    ...postlessWarnings(read.postless),
    ...awaitedWarnings(read.awaited),
    ...layout.warnings.flatMap((one) => {
      const own = one.rows?.filter((row) => numbers.has(row));
      return own?.length ? { ...one, rows: own } : [];
    }),
    ...(table.exported ? [] : statusWarnings(used, columns, layout.statuses)),
    ...rowWarnings([
      ...doubts,
      ...doubtsOf(used, columns, { skipped, keepsHidden, ignored: layout.accounted }),
    ]),
  ];
  const sums = withStatedTotals(columnSums(used, columns, gathered), table, skipped);

  for (const [from, into] of gathered) columns[from].role ??= columns[into].role;
  for (const name of REMEMBERED) remember[name] = choices[name] ?? remembered[name];
  // Leaving hidden rows out holds for those rows alone: a filter may hide others next time.
  if (keepsHidden) remember.hiddenRows = 'keep';
  if (table.sheet !== null && (choices.sheet || remembered.sheet === table.sheet)) {
    remember.sheet = table.sheet;
  }
  return {
    entries,
    order: [...new Set(lines.flatMap((line) => line.videos))],
    fields: fields.filter((path) => path !== 'makeGoods' || indexesOf(columns, path).length > 0),
    currency,
    exported: table.exported,
    readings: fields.length === 0 ? readingsIn(table, used) : null,
    report: { sheet: table.sheet, columns, rows: table.rows.length, skipped, sums },
    warnings,
    choices,
    remember: table.exported ? (options.remembered ?? {}) : remember,
  };
}

/**
 * The sheet's currency. A row in another one becomes invalid.
 * @param {Line[]} lines
 * @param {ColumnReport[]} columns
 * @param {string | undefined} chosen
 * @param {string | null} stored
 */
function currencyOf(lines, columns, chosen, stored) {
  const currency = settleCurrency(
    lines.flatMap((line) => (line.errors.length > 0 ? [] : line.marks)),
    { chosen, stored, columns },
  );
  for (const { marks, errors } of lines) {
    const foreign = currency && marks.find(({ codes }) => !codes.includes(currency));
    if (!foreign) continue;
    const { row, index, value } = foreign;
    const reason = `${columnName(columns[index])} has ${value}, which is not ${currency}; convert the amount`;
    errors.push({ row, column: columns[index].column, value, reason });
  }
  return currency;
}
