import { checkSize } from '../../collections/collection.js';
import { hasNoVideo, termsKeyFor } from '../../deals/matching.js';
import { faultsOf } from '../../deals/term-faults.js';
import { TERM_FIELDS, holdsAmounts, termAt } from '../../deals/term-fields.js';
import { createVideoClaims } from '../../deals/video-holders.js';
import { groupBy } from '../../platform/lists.js';
import { badEntries } from '../../platform/problems.js';
import { badItem, createMemory } from '../answers.js';
import { question } from '../questions.js';
import { guardCorrections } from './corrections.js';
import { newEmails } from './emails.js';
import { placeUnknownDeals, recallKnown, rememberKnown } from './known-deals.js';
import { guardLosses } from './losses.js';
import { openingPayments } from './payments.js';
import { placeDeals } from './placing.js';
import { guardStages, setLinksAside } from './proposed-deals.js';
import { guardRemovals } from './removals.js';
import { guardAgreements, guardOtherNetworks, keptVideos, readingsWarnings } from './resending.js';

/** @import { Contents } from '../../collections/collection.js' */
/** @import { NewMapping } from '../../collections/mapping-queries.js' */
/** @import { NewEmail } from '../../creators/creator-commands.js' */
/** @import { Creator } from '../../creators/creator.js' */
/** @import { Correction } from '../../deals/correction-queries.js' */
/** @import { OpeningPayment } from '../../deals/payments.js' */
/** @import { DraftTerms, Terms } from '../../deals/terms.js' */
/** @import { BadEntry } from '../../platform/problems.js' */
/** @import { Choices } from '../choices.js' */
/** @import { ShownColumn } from '../mapping/columns.js' */
/** @import { Question } from '../questions.js' */
/** @import { ColumnSum } from './column-sums.js' */
/** @import { Unused } from './fields.js' */
/** @import { Paid } from './payments.js' */
/** @import { Placed } from './placing.js' */

/** @typedef {{ row: number, id?: string, creator?: string }} SkippedRow */

/**
 * One row, or the rows of one deal. `videos` has videos and no terms; `invalid` could not be read,
 * and `label` is a name alone: both say only which stored deal to keep. The `unread` terms stay as stored,
 * and the `implied` ones come of its links and platforms, rather than of columns of their own. Its cells
 * say that it has none of the `denied` ones.
 * @typedef {{ rows: number[], kind: 'deal' | 'videos' | 'invalid' | 'label', terms: DraftTerms, unread?: string[],
 *   implied?: string[], denied?: string[], hasNoStatus?: boolean, paid?: Paid, emails?: string[] }} SheetEntry
 */

/**
 * @typedef {object} SheetReport
 * @property {string | null} sheet the worksheet that was read, in an XLSX file
 * @property {ShownColumn[]} columns
 * @property {number} rows how many stand below the header and are not blank, skipped ones included
 * @property {{ row: number, code: string, reason: string }[]} skipped
 * @property {Unused[]} unused
 * @property {ColumnSum[]} sums
 */

/**
 * @typedef {object} Sheet
 * @property {SheetEntry[]} entries
 * @property {string[]} order every video that the entries name, as first seen
 * @property {SkippedRow[]} calledOff the rows that are skipped as cancelled
 * @property {SkippedRow[]} passedOver those that an answer to an earlier import leaves out
 * @property {boolean} makesDeals whether it is more than a list of videos
 * @property {string[]} fields the terms that it decides, as paths such as `fee` or `agreed/owed`
 * @property {string[]} cleared those among them whose column has another role now
 * @property {string[]} fieldHeadings likewise of each deal's own `fields`
 * @property {boolean} confirmsPayments whether the campaign, or the role of its column of payments, is new
 * @property {string | null} currency null where the sheet names none
 * @property {Set<string>} underWay the stored deals that have delivered something, found videos included
 * @property {boolean} exported whether this service wrote it
 * @property {'single' | 'series' | null} readings whether it looks like past readings, one or several a video
 * @property {SheetReport} report
 * @property {NewMapping} [mapping] to remember for every campaign
 * @property {Choices} choices those of this request
 * @property {Choices} remember for the collection's next import
 */

/**
 * @typedef {object} SheetContext
 * @property {Terms['instalments'] | null} [schedule] the campaign's, for new deals
 * @property {Record<string, string> | null} remembered from the collection's last sheet
 * @property {Set<string>} keepIds the deals that have settlements, payments, corrections or found videos
 * @property {Correction[]} corrections
 * @property {(terms: Terms) => Terms | undefined} findRemoved the deal removed by hand that these would bring back
 * @property {string[]} correctedCurrencies those that someone has replaced by hand
 * @property {Set<string>} recorded the deals that have settlements or payments
 * @property {Map<string, number>} paid to each deal that has a payment
 * @property {Map<string, Creator>} creators those whom the sheet gives an email, by their names' keys
 * @property {number} now
 */

/**
 * @typedef {object} SheetEffects
 * @property {Map<string, string>} formerIds of the deals that take new ones
 * @property {Map<string, OpeningPayment>} payments to record, by deal
 * @property {NewEmail[]} emails
 * @property {Placed[]} placed
 * @property {Map<string, string | null>} flags by deal, its unanswered warnings
 * @property {Record<string, string>} choices to remember
 */

const ABOUT_DEALS = [
  'aliases',
  'rowExtras',
  'addedDeals',
  'keptDeals',
  'keptAside',
  'keptTerms',
  'keptBeside',
  'keptCorrections',
  'keptRemovals',
  'lostPrices',
  'doubtedAgreements',
  'awaited',
  'spellings',
  'passedPayments',
  'readsPayments',
  'passedEmails',
  'proposedDeals',
  'unheldTerms',
  'keptStages',
  'samples',
  'calledOff',
  'blankDeals',
];
const LONGEST_FLAG = 300;
const MOST_UNUSED = 1000;

const MONEY = TERM_FIELDS.filter(holdsAmounts).map(({ path }) => path);

/**
 * What a collection becomes when a sheet is sent to it.
 * @param {Contents} before
 * @param {Sheet} sheet
 * @param {SheetContext} context
 * @param {Question[]} questions is added to
 * @returns {Contents & SheetEffects}
 */
export function mergeSheet(before, sheet, context, questions) {
  const usable = sheet.entries.filter(({ kind }) => kind === 'deal' || kind === 'videos');
  const memory = createMemory(sheet.choices, context.remembered ?? {}, questions);
  const { ask } = memory;
  const remember = Object.assign(memory.remember, sheet.remember);
  const termless = !sheet.makesDeals;
  // A sheet with no terms leaves the deals alone, and so all that is known of them still holds.
  if (termless) for (const name of ABOUT_DEALS) remember[name] = memory.remembered[name];
  const known = recallKnown(before.deals, context);
  /** @type {Placed[]} */
  const placed = termless
    ? before.deals.map((terms) => ({ row: 0, terms, old: terms, whole: true }))
    : placeDeals(before.deals, sheet, { ...context, known }, remember);
  const unknown = placeUnknownDeals(placed, before.deals, sheet, known);
  const changesCurrency = Boolean(
    before.currency && sheet.currency && before.currency !== sheet.currency,
  );
  const warnings = termless
    ? []
    : [
        ...guardStages(placed, sheet, context.recorded, memory),
        ...guardLosses(placed, before.deals, sheet, unknown, memory),
        ...guardRemovals(placed, context.findRemoved, sheet, memory),
        ...guardCorrections(placed, context.corrections, { ...sheet, changesCurrency }, memory),
        ...guardAgreements(placed, sheet, before.currency, memory),
      ];
  const samples = setLinksAside(placed, sheet, remember);
  sheet.report.unused.splice(MOST_UNUSED);
  rememberKnown(placed, sheet, known, remember);
  guardOtherNetworks(sheet, before.videos, { ...memory, isFirst: !context.remembered }).forEach(
    ask,
  );
  warnings.forEach(ask);
  const currency = sheet.currency ?? before.currency;
  const payments =
    termless || sheet.exported
      ? new Map()
      : openingPayments(placed, sheet, { ...context, currency }, memory);
  const emails = termless ? [] : newEmails(sheet, context.creators, memory);
  checkDeals(placed);
  if (changesCurrency)
    currencyQuestions(before.currency, context.correctedCurrencies, sheet, placed).forEach(ask);

  const deals = inOrder(
    placed.map(({ terms }) => terms),
    before.deals,
    sheet,
  );

  // A video on an invalid row stays if it was there, and is not added if it was not.
  const allowed = new Set([...before.videos, ...usable.flatMap(({ terms }) => terms.videos)]);
  const listed = sheet.order.filter((video) => allowed.has(video) && !samples.has(video));
  const staying = new Set([...listed, ...deals.flatMap((deal) => deal.videos)]);
  const videos = [...staying, ...keptVideos(before.videos, staying, memory)];
  checkSize(videos.length, deals.length);
  questions.unshift(...readingsWarnings(sheet, before, videos));
  return {
    videos,
    deals,
    currency,
    payments,
    emails,
    placed,
    formerIds: new Map(
      placed.flatMap(({ terms, old }) => (old && old.id !== terms.id ? [[terms.id, old.id]] : [])),
    ),
    flags: flagsOf(placed, sheet, questions),
    choices: Object.fromEntries(
      Object.entries(remember).flatMap(([name, value]) => (value ? [[name, value]] : [])),
    ),
  };
}

/**
 * An export lists deals by video, so sending it back must not count as reordering them. Only equal
 * ones with no video follow the sheet, as its next rows are taken in their order.
 * @type {(deals: Terms[], stored: Terms[], sheet: Sheet) => Terms[]}
 */
function inOrder(deals, stored, { fields }) {
  const byId = new Map(deals.map((terms) => [terms.id, terms]));
  const known = stored.flatMap(({ id }) => byId.get(id) ?? []);
  if (known.length !== byId.size) return [...byId.values()];
  const termsKey = termsKeyFor(fields);
  /** @param {Terms} terms */
  const keyOf = (terms) => (hasNoVideo(terms) ? termsKey(terms) : terms.id);
  const lastFirst = groupBy([...byId.values()].reverse(), keyOf);
  return known.map((terms) => lastFirst.get(keyOf(terms))?.pop() ?? terms);
}

/**
 * What each deal is flagged with: null where the sheet has no warning for it. A deal that the sheet
 * leaves alone is not listed, and keeps its flag.
 * @param {Placed[]} placed
 * @param {Sheet} sheet
 * @param {Question[]} warnings
 */
function flagsOf(placed, { entries }, warnings) {
  /** @type {Map<string, string | null>} */
  const flags = new Map(placed.flatMap(({ terms, whole }) => (whole ? [] : [[terms.id, null]])));
  if (warnings.length === 0) return flags;
  const byFirstRow = new Map(
    placed.flatMap(({ row, terms, whole }) => (whole ? [] : [[row, terms.id]])),
  );
  const byRow = new Map(
    entries.flatMap(({ rows }) => rows.map((row) => [row, byFirstRow.get(rows[0])])),
  );
  for (const { flag, rows = [], deals = rows.flatMap((row) => byRow.get(row) ?? []) } of warnings) {
    for (const id of flag ? new Set(deals === 'all' ? byFirstRow.values() : deals) : []) {
      const before = flags.get(id);
      if (!before || before.length < LONGEST_FLAG)
        flags.set(id, before ? `${before}; ${flag}` : String(flag));
    }
  }
  return flags;
}

/** @param {Placed[]} placed */
function checkDeals(placed) {
  /** @type {BadEntry[]} */
  const errors = [];
  const claim = createVideoClaims();
  for (const { row, terms, whole } of placed) {
    for (const { path, value, reason } of whole ? [] : faultsOf(terms)) {
      const cause = path.startsWith('deliverables')
        ? `${reason}; give the deal’s deliverables under "Agreed deliverables", as in "video counted; reel uncounted"`
        : `with the terms kept from deal ${terms.id}, ${reason}`;
      errors.push({ row, value, reason: cause });
    }
    for (const { video, holder } of claim(terms.videos, row)) {
      const reason = `video ${video} is in the deals of rows ${holder} and ${row}, and can be in only one`;
      if (row === Infinity)
        throw badItem('keepDeals', terms.id, `cannot be kept, as row ${holder} has its video`);
      errors.push({ row, value: video, reason });
    }
  }
  if (errors.length > 0) throw badEntries('invalid_sheet', errors);
}

/**
 * A new currency must not silently undo a correction, nor reprice the amounts that the sheet does
 * not replace.
 * @param {string | null} stored
 * @param {string[]} corrected
 * @param {Sheet} sheet
 * @param {Placed[]} placed
 */
function currencyQuestions(stored, corrected, { currency, choices, fields }, placed) {
  if (!currency || choices.currency) return [];
  /** @type {(place: Placed, field: string) => boolean} */
  const isStored = ({ terms, old, whole, passed }, field) =>
    Boolean(whole || terms === old || passed?.includes(field.split('/')[0])) ||
    !fields.includes(field);
  const kept = placed.find((place) =>
    MONEY.some((field) => termAt(place.terms, field) !== undefined && isStored(place, field)),
  );
  if (!kept && !corrected.includes(currency)) return [];
  const reason = kept
    ? `The sheet is in ${currency}, but deal ${kept.terms.id} keeps an amount in ${stored} that the sheet does not replace. Add it to the sheet, or let it stand as ${currency}`
    : `The sheet is in ${currency}, but that was corrected to ${stored}. Bring the sheet up to date, or go back to ${currency}`;
  return [question(reason, 'currency', [currency])];
}
