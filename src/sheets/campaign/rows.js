import Big from 'big.js';
import { MEASURES } from '../../deals/matching.js';
import { BASE_PRICES, TERM_FIELDS, holdsAmounts, rolesWhere } from '../../deals/term-fields.js';
import { ID_PATTERN, ID_RULE } from '../../platform/text.js';
import { COMMISSIONS, commissionReader } from '../cells/commission-cells.js';
import { currenciesOf, currencyInHeading } from '../cells/currencies.js';
import { dateReader } from '../cells/dates.js';
import { numberReader } from '../cells/numbers.js';
import { countReader, termReader } from '../cells/term-cells.js';
import { awaitsVideo, idBesideLink, linksLeftIn, videoReader } from '../cells/videos.js';
import { indexesOf, isNumber } from '../mapping/columns.js';
import { unescapeText } from '../formats/escaping.js';
import { filledCells, saysNone, valued } from '../formats/grid.js';
import { isPerView } from '../mapping/headings.js';
import { quoted } from '../questions.js';
import { skipCheck } from '../row-kinds.js';
import { badCell, entriesOf, overflowCheck } from '../table.js';
import { awaitedReader } from './awaited.js';
import { readEmail } from './emails.js';
import { withoutFigures } from './figures.js';
import { paidReader } from './payments.js';
import { rolesRead } from './sales-columns.js';

/** @import { Deliverable } from '../../deals/terms.js' */
/** @import { BadEntry } from '../../platform/problems.js' */
/** @import { Memory } from '../answers.js' */
/** @import { CurrencyMark, Sign } from '../cells/currencies.js' */
/** @import { ColumnReading } from '../cells/numbers.js' */
/** @import { Cell, Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Skipped, Table } from '../table.js' */
/** @import { Unused } from './fields.js' */
/** @import { Extra } from './second-rows.js' */
/** @import { Stage } from './stages.js' */

/**
 * One row as it was read.
 * @typedef {object} Line
 * @property {number} row
 * @property {Row} source
 * @property {string[]} videos
 * @property {string[]} [formerVideos] those of the campaign that it has, although it is only proposed
 * @property {Stage} stage
 * @property {boolean} [hasNoStatus] whether its stage is only what a blank has been said to mean
 * @property {Record<string, TermValue>} values by role
 * @property {CurrencyMark[]} marks
 * @property {BadEntry[]} errors
 * @property {number} [joins] the row with which it shares a merged cell of the deal
 * @property {boolean} [linkless] whether it has no id, and not even TBD for its video
 * @property {boolean} [nameless] whether the sheet has no column of names
 * @property {string} [strayId] what looks like a video's id, beside a link
 * @property {Extra} [extra] what it adds to the deal that it joins
 * @property {Record<string, string>} [accounts] kept apart from its terms, since they make no deal by themselves
 * @property {Deliverable[]} [awaits] its posts on other platforms that have no link yet
 * @property {boolean} [isToCome] whether it says that its video is, as TBD does
 * @property {TermValue} [paid] as `paidReader` gives it
 * @property {number} [paidAt]
 * @property {string} [email] its creator's
 * @property {true | string} [paidByStatus]
 * @property {{ role: string, index: number, reason: string }[]} [unwatched] its cells that cannot be read, and are only asked about
 * @property {string[]} [denied] the roles whose cells say that there is none, as "No" does of a commission
 * @property {boolean} [hasOpenPrice] whether it is proposed, at a price that cannot be read
 * @property {boolean} [label] whether it holds a name and nothing else
 */

/** @typedef {string | number | boolean | (object | string)[]} TermValue */
/** @typedef {(cell: Cell) => ({ value?: TermValue, role?: string } & Partial<Sign>) | { reason: string }} CellReader `role` is given where it is not the column's */

const MONEY = rolesWhere(({ kind }) => kind === 'amount');
const COUNTS = rolesWhere(({ kind }) => kind === 'count');
const PRICED = ['paid', ...rolesWhere(holdsAmounts)];
/** In these, a price of this much for one view is in cents, or is for a video. */
const [DEAR_CURRENCIES, MOST_PER_VIEW] = [['USD', 'EUR', 'GBP', 'CHF'], 1];
/** No price rests on these, so a cell that cannot be read is a question, and fails no import. */
export const OPTIONAL = [...rolesWhere(({ section }) => section === 'watch'), ...MEASURES, 'codes'];
const TEXTS = rolesWhere(({ kind }) => kind === 'text' || kind === 'id');
/** In an export, a word such as "none" is a value of these, and does not stand for a blank. */
const WORDS = [...TEXTS, ...rolesWhere(({ kind }) => kind === 'choice'), 'codes'];
/** Notion exports a related page as its name and its address. */
const RELATION = / \((?:https?:\/\/(?:www\.|app\.)?notion\.\w+\/[^\s()]+|[^\s()]+\.md)\)/g;
/** A dash in one of these says that there is none, where elsewhere it only fills a blank. */
const PAYING = [...BASE_PRICES, ...COMMISSIONS];
export const POOLED = rolesWhere(({ pooled }) => pooled);

export const isDealId = RegExp.prototype.test.bind(new RegExp(ID_PATTERN));

/**
 * @param {Table} table
 * @param {Column[]} columns
 * @param {{ makesDeals: boolean, gathered: Set<number>, currency?: string, stageOf: (row: Row) => Stage }} layout
 * @param {Memory} memory
 * @returns {{ lines: Line[], skipped: Skipped[], unused: Unused[] }}
 */
export function readLines(table, columns, { makesDeals, gathered, currency, stageOf }, memory) {
  const readVideos = videoReader(table.rows, indexesOf(columns, 'video'));
  const awaitedIn = awaitedReader(table.rows, columns);
  const skipOf = skipCheck(table, columns);
  const overflowOf = overflowCheck(table);
  const skipped = [...table.above];
  /** @type {Unused[]} */
  const unused = [];
  /** @type {Row[]} */
  const passedOver = [];
  const strays = makesDeals ? [] : columns.filter(({ role, heading }) => !role && !heading);
  const kept = table.rows.flatMap((row) => {
    const found = readVideos(row);
    const awaited = makesDeals && !table.exported ? awaitedIn(row, found) : undefined;
    const cutLink =
      awaited?.explainsLink && found.fault?.code === 'bad_id' ? found.fault : undefined;
    if (awaited?.explainsLink) found.fault = undefined;
    const others = row.unused ?? (found.videos.length > 0 && !awaited ? found.unused : undefined);
    for (const reason of others ?? []) unused.push({ row: row.number, reason });
    for (const { index } of strays)
      for (const reason of linksLeftIn(row.cells[index])) unused.push({ row: row.number, reason });
    const skip = skipOf(row, found, Boolean(awaited?.awaits.length));
    if (!skip) return [{ row, found, awaited, cutLink }];
    skipped.push({ row: row.number, ...skip });
    passedOver.push(row);
    return [];
  });
  const keptRows = kept.map(({ row }) => row);

  const [currencyColumn] = indexesOf(columns, 'currency');
  // One reader gives both kinds of commission.
  const sources = columns.flatMap((column) =>
    rolesRead(column, columns)
      .filter((role) => role === column.role || !COMMISSIONS.includes(role))
      .map((role) => ({ role, index: column.index })),
  );
  const readers = sources.flatMap(({ role, index }) => {
    if (gathered.has(index)) return [];
    const read = readerFor(role, table.exported, () => ({
      ...memory,
      index,
      entries: entriesOf(keptRows, index),
      others: entriesOf(passedOver, index),
      columns,
      currency: currencyColumn === undefined ? currency : undefined,
      exact: table.exported,
    }));
    if (!read) return [];
    const headed = PRICED.includes(role)
      ? currencyInHeading(columns[index].heading ?? '')
      : undefined;
    return [{ role, index, read, headed }];
  });

  const nameless = indexesOf(columns, 'creator').length === 0;
  /** @type {Line[]} */
  const lines = [];
  for (const { row, found, awaited, cutLink } of kept) {
    const stage = stageOf(row);
    /** @type {Line} */
    const line = {
      row: row.number,
      source: row,
      videos: found.videos,
      stage,
      values: {},
      marks: [],
      errors: [],
      nameless,
      strayId: idBesideLink(found),
      accounts: awaited?.accounts,
      awaits: awaited?.awaits,
      isToCome:
        found.videos.length === 0 &&
        (awaitsVideo(found.cell) || awaited?.explainsLink || stage === 'proposed'),
    };
    /** @type {(index: number, reason: string) => void} */
    const refuse = (index, reason) => void line.errors.push(badCell(row, columns[index], reason));

    // A proposed row's link is not counted, whatever it leads to.
    if (found.fault && stage === 'proposed' && !table.exported)
      unused.push({ row: row.number, reason: found.fault.reason });
    else if (found.fault) refuse(found.index, found.fault.reason);
    if (cutLink) line.unwatched = [{ role: 'video', index: found.index, reason: cutLink.reason }];
    const overflow = makesDeals && overflowOf(row);
    if (overflow) refuse(-1, overflow);

    const ofRow = currenciesOf(valued(row.cells[currencyColumn])?.text ?? '');
    for (const { role, index, read, headed } of readers) {
      // No schedule is not the same as a blank, which takes the campaign's.
      const isNone = role === 'instalments' && /^none$/i.test(row.cells[index]?.text ?? '');
      const cell =
        isNone || (table.exported && WORDS.includes(role))
          ? row.cells[index]
          : valued(row.cells[index]);
      if (!cell && PAYING.includes(role) && saysNone(row.cells[index]))
        (line.denied ??= []).push(role);
      if (!cell) continue;
      if (cell.mergedFrom !== undefined && POOLED.includes(role)) {
        line.joins = cell.mergedFrom;
        continue;
      }
      if (cell.mergedFrom !== undefined && role === 'paid' && isNumber(cell)) continue;
      const result = read(cell);
      if ('reason' in result && role === 'email') {
        unused.push({ row: row.number, column: columns[index].column, reason: result.reason });
        continue;
      }
      if ('reason' in result) {
        // People write commissions in many words, so one that is not understood is a question too.
        if (!OPTIONAL.includes(role) && !COMMISSIONS.includes(role)) refuse(index, result.reason);
        else (line.unwatched ??= []).push({ role, index, ...result });
        continue;
      }
      if (role === 'channel' || role === 'instagram')
        line.accounts = { ...line.accounts, [role]: String(result.value) };
      else if (role === 'paid') line.paid = result.value;
      else if (role === 'email') line.email = String(result.value);
      else if (role === 'paidAt') line.paidAt = Number(result.value);
      else if (role === 'mustContain' && result.value)
        line.values[role] = [
          ...new Set([line.values[role] ?? [], result.value].flat().map(String)),
        ];
      else if (result.value !== undefined && role !== 'proposed')
        line.values[result.role ?? role] = result.value;
      else if (role !== 'currency') (line.denied ??= []).push(role);

      /** @type {(codes: string[], stated: boolean, means?: string[]) => void} */
      const mark = (codes, stated, means) => {
        const value = codes.length === 1 ? codes[0] : quoted(`${cell.symbol ?? ''}${cell.text}`);
        line.marks.push({ codes, means, stated, row: row.number, index, value });
      };
      // A sign is what its own heading or row says, if it can be.
      const explained = headed?.length === 1 || ofRow?.length === 1;
      if (headed) mark(headed, true);
      if (result.codes)
        mark(result.codes, role === 'currency', explained ? undefined : result.means);
    }

    const { id, creator, ...terms } = line.values;
    const priced = Object.keys(withoutFigures(terms)).length > 0;
    if (line.videos.length === 0 && line.errors.length === 0 && id === undefined) {
      // A template's formulas leave zeros in the rows that are not used yet.
      const isSpare =
        creator === undefined &&
        !line.joins &&
        !found.cell &&
        Object.values(withoutFigures(terms)).every((value) => value === 0);
      line.linkless = !line.joins && !line.isToCome;
      if (isSpare || (!priced && (creator === undefined || filledCells(row).length === 1))) {
        if (!row.cells.some(valued)) continue;
        skipped.push({ row: row.number, code: 'no_video', reason: 'it has no video and no terms' });
        if (creator === undefined) continue;
        line.label = true;
      }
    }
    if (stage === 'proposed' && line.videos.length === 0) delete line.values.startsAt;
    if (line.values.startsAt !== undefined && line.videos.length === 0 && !found.fault) {
      refuse(
        indexesOf(columns, 'startsAt')[0],
        'a window can start only on a row that has a video',
      );
    }
    if (terms.makeGoods && line.videos.length === 0 && !found.fault)
      refuse(indexesOf(columns, 'makeGoods')[0], 'only a row that has a video can be a make-good');
    lines.push(line);
  }
  return { lines, skipped, unused };
}

/**
 * @param {string} role
 * @param {boolean} exported
 * @param {() => ColumnReading} reading
 * @returns {CellReader | undefined}
 */
function readerFor(role, exported, reading) {
  if (COMMISSIONS.includes(role)) return commissionReader(role, reading());
  if (MONEY.includes(role)) return amountReader(role, reading());
  if (COUNTS.includes(role)) return countReader(role, reading());
  if (role === 'startsAt' || role === 'paidAt') return dateReader(reading());
  if (role === 'paid') return paidReader(reading());
  if (role === 'email') return readEmail;
  if (role === 'currency') {
    return ({ text }) => {
      const codes = currenciesOf(text);
      return codes ? { codes } : { reason: `${quoted(text)} is not a currency, such as USD` };
    };
  }
  if (role === 'id') {
    return ({ text }) => {
      const value = unescapeText(text);
      if (isDealId(value)) return { value };
      return { reason: `${quoted(text)} is not a deal's id: ${ID_RULE}` };
    };
  }
  if (TEXTS.includes(role))
    return ({ text, raw = text }) => ({
      value: unescapeText(exported ? raw : text.replace(RELATION, '')),
    });
  const term = TERM_FIELDS.find((field) => field.role === role && field.kind !== 'videos');
  return term && termReader(term, reading());
}

/**
 * A price for each view becomes one for each thousand.
 * @type {(role: string, reading: ColumnReading) => CellReader}
 */
function amountReader(role, reading) {
  const read = numberReader(reading, false);
  const heading = reading.columns[reading.index].heading ?? '';
  if (role !== 'cpm' || !isPerView(heading)) return read;
  return (cell) => {
    const result = read(cell);
    if ('reason' in result) return result;
    const codes = result.codes ?? currencyInHeading(heading) ?? DEAR_CURRENCIES;
    if (result.value >= MOST_PER_VIEW && codes.some((code) => DEAR_CURRENCIES.includes(code)))
      return {
        reason: `${quoted(cell.text)} is too much for one view; write 3 cents as 0.03, or name the currency in the heading`,
      };
    return { ...result, value: Big(result.value).times(1000).toNumber() };
  };
}
