// The columns that end each worksheet, by the edition that added them.
import { deliverableInWords } from '../deals/deliverables.js';
import { TERM_FIELDS, termAt } from '../deals/term-fields.js';
import { TERMS } from '../deals/terms.js';
import { networkNamed } from '../networks/networks.js';
import { termColumns, yesOrNo } from './export-table.js';

/** @import { TermField } from '../deals/term-fields.js' */
/** @import { Column } from './export-table.js' */
/** @import { Report } from './report.js' */

/**
 * Programs may read columns by their place, so new ones go after all others. A final report keeps
 * the columns of the edition in which it was made, so those added after a release begin another.
 */
export const EDITION = 3;

/** @type {(path: string) => TermField[]} */
const termsAfter = (path) =>
  TERM_FIELDS.slice(TERM_FIELDS.findIndex((field) => field.path === path) + 1);

export const LATER_TERMS = termsAfter('agreed/note');

/**
 * The columns that end a worksheet.
 * @param {Report} report
 * @param {(field: TermField) => boolean} test which terms it has
 * @param {Column[]} ofSource those that say where a line's counts come from
 */
export function lastColumns({ edition = EDITION }, test, ofSource) {
  /** @type {(terms: TermField[], later?: TermField[]) => Column[]} */
  const columnsOf = (terms, later = []) =>
    termColumns((field) => test(field) && terms.includes(field) && !later.includes(field));
  const sinceSecond = termsAfter('keepDays');
  const sinceThird = termsAfter('invoice').filter(({ kind }) => kind !== 'fields');
  /** @type {Column[][]} */
  const byEdition = [
    columnsOf(LATER_TERMS, sinceSecond),
    [
      ...ofSource,
      ['Delivery', 'text', 'deal/delivery', deliveryInWords],
      [
        'Note on views',
        'text',
        'deal/viewsNotes',
        (/** @type {string[] | undefined} */ notes) => notes?.join(' ') || null,
      ],
      ...columnsOf(sinceSecond, termsAfter('invoice')),
    ],
    [...columnsOf(sinceThird), ...resultColumns('deal/sales'), ['Billed', 'money', 'deal/billed']],
  ];
  return byEdition.slice(0, edition).flat();
}

/**
 * No heading here is a term's, so that what was worked out is never imported as entered.
 * @param {string} path
 * @returns {Column[]}
 */
function resultColumns(path) {
  return [
    ['Orders counted', 'count', `${path}/orders`],
    ['Revenue counted', 'money', `${path}/revenue`],
    ['CPA', 'money', `${path}/cpa`],
    ['ROAS', 'number', `${path}/roas`],
    [
      'Payback date',
      'time',
      `${path}/paidBackAt`,
      (/** @type {string | null} */ at) => at?.slice(0, 10),
    ],
    ['Revenue complete', 'text', `${path}/complete`, yesOrNo],
    ['Revenue is an estimate', 'text', `${path}/estimated`, yesOrNo],
    ['Sales final', 'text', `${path}/final`, yesOrNo],
  ];
}

/**
 * The columns that end the totals of the campaign, or of each creator.
 * @param {Report} report
 * @param {'stats' | 'creator'} part
 * @returns {Column[]}
 */
export function lastTotals({ edition = EDITION }, part) {
  if (edition < 3) return [];
  /** @type {Column[]} */
  const budget = [
    ['Budget', 'money', 'stats/cost/budget'],
    ['Committed', 'money', 'stats/cost/committed'],
    ['Proposed', 'money', 'stats/cost/proposed'],
    ['Remaining', 'money', 'stats/cost/remaining'],
  ];
  return [
    ...resultColumns(`${part}/cost/sales`),
    ...(part === 'stats' ? budget : []),
    ['Billed', 'money', `${part}/cost/billed`],
    ['Margin', 'money', `${part}/cost/margin`],
  ];
}

/** A sheet with more than 702 columns could not be sent back. */
const MOST_FIELD_COLUMNS = 600;

/**
 * A column for each heading that the deals' fields have. The prefix keeps one from passing for a term.
 * @param {Report} report
 * @returns {Column[]}
 */
export function fieldColumns({ fieldHeadings = [] }) {
  return fieldHeadings
    .slice(0, MOST_FIELD_COLUMNS)
    .map((heading) => [
      TERMS.fields.heading + heading,
      'text',
      'deal/fields',
      (fields) => /** @type {string | undefined} */ (termAt({ fields }, `fields/${heading}`)),
    ]);
}

/** @param {Report['deals'][number]['delivery']} [delivery] */
function deliveryInWords(delivery) {
  const each = delivery?.map(
    (one) => `${deliverableInWords(one)}: ${one.delivered} of ${one.count}, ${one.state}`,
  );
  return each?.join('; ') || null;
}

/**
 * @param {string} path
 * @returns {Column[]}
 */
export function sourceColumns(path) {
  return [
    ['Network', 'text', `${path}/network`, (name) => networkNamed(name)?.label],
    ['Count entered by', 'text', `${path}/entered/by`],
    ['Count entered at', 'time', `${path}/entered/at`],
  ];
}

/**
 * @param {Report} report
 * @returns {Column[]}
 */
export function networkColumns({ stats: { networks } }) {
  if (!networks) return [];
  return [
    ...Object.keys(networks).flatMap((name) => {
      const label = networkNamed(name)?.label;
      const path = `stats/networks/${name}`;
      return /** @type {Column[]} */ ([
        [`${label}: posts`, 'count', `${path}/videos/total`],
        [`${label}: posts with entered counts`, 'count', `${path}/entered`],
        [`${label}: views`, 'count', `${path}/impressions`],
        [`${label}: engagements`, 'count', `${path}/engagements`],
        [`${label}: cost`, 'money', `${path}/cost/total`],
        [`${label}: cost per 1,000 views`, 'money', `${path}/cost/cpm`],
      ]);
    }),
    ['Cost not split by network', 'money', 'stats/cost/unsplit'],
  ];
}
