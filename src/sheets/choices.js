import { TERM_FIELDS } from '../deals/term-fields.js';
import { TERMS } from '../deals/terms.js';
import { MAX_TEXT } from '../platform/text.js';

/** @import { TermField } from '../deals/term-fields.js' */

/** @typedef {Record<string, { description: string, enum?: string[], list?: boolean }>} ChoiceList a `list` has commas between its items */

/** @typedef {Record<string, string | undefined>} Choices values by parameter name */

/** @param {(field: TermField) => boolean} test */
const terms = (test) => TERM_FIELDS.filter(test);

/** What a column of a campaign sheet can be. */
export const CAMPAIGN_COLUMNS = [
  { role: 'video', label: 'Post links', holds: TERMS.videos.holds },
  ...terms(({ section, kind }) => section === 'deal' && kind !== 'videos'),
  ...terms(({ section }) => section === 'price' || section === 'paying'),
  { role: 'currency', label: 'Currency', holds: 'the currency' },
  ...terms(({ section }) => !['deal', 'price', 'paying', 'fields'].includes(section)),
  { role: 'paid', label: 'Paid', holds: 'what has been paid' },
  { role: 'paidAt', label: 'Date paid', holds: 'the date of that payment' },
  { role: 'email', label: 'Payee email', holds: 'the email that the creator is paid at' },
  { role: 'status', label: 'Status', holds: 'the status that marks cancelled and proposed rows' },
  { role: 'platform', label: 'Platform', holds: 'the platform' },
];

export const SHEET_ROLES = Object.fromEntries(
  CAMPAIGN_COLUMNS.map(({ role, holds }) => [role, holds]),
);

/** What each column of a sheet of readings can be. */
export const READING_ROLES = {
  video: 'the video links',
  at: 'the date of the reading',
  time: 'the time of day',
  views: 'the views',
  likes: 'the likes',
  comments: 'the comments',
};

/**
 * @param {Record<string, string>} roles
 * @returns {ChoiceList}
 */
export const columnChoices = (roles) =>
  Object.fromEntries(
    Object.entries(roles).map(([role, holds]) => [
      `${role}Column`,
      { description: `The column with ${holds}: its heading, its letter, or "none"` },
    ]),
  );

/** @type {ChoiceList} */
export const common = {
  sheet: { description: 'The worksheet of an XLSX file: its name, or its number from 1' },
  decimal: {
    description: 'The decimal mark, where a number such as 1.500 could be read both ways',
    enum: ['point', 'comma'],
  },
  dates: {
    description: 'The order of a date such as 01/02/2026',
    enum: ['day-first', 'month-first'],
  },
  timezone: {
    description: 'The zone of times that name none, such as Europe/Berlin or UTC+2; UTC by default',
  },
  charset: {
    description: 'The encoding of a text file that is not UTF-8, such as windows-1251',
  },
  ignoreColumns: { description: 'Columns that have no role, by letter or heading', list: true },
  scale: {
    description: 'What to multiply a column by, where its heading or format scales it: C:1000',
    list: true,
  },
};

/** @type {ChoiceList} */
export const SHEET_CHOICES = {
  cpm: {
    description:
      'Whether a CPM beside a fee is paid on top of it (rate) or only worked out from it',
    enum: ['rate', 'ignore'],
  },
  currency: { description: 'The currency of the amounts, as an ISO 4217 code such as USD' },
  repeated: {
    description:
      'Whether a fee, cap or guarantee on several rows of one deal counts once or adds up',
    enum: ['once', 'sum'],
  },
  continued: {
    description:
      'Whether a video with no terms, under a deal and naming no other creator, is part of that deal',
    enum: ['join', 'apart'],
  },
  skipStatuses: { description: 'Statuses whose rows are left out', list: true },
  keepStatuses: { description: 'Statuses that mean live or booked', list: true },
  proposeStatuses: { description: 'Statuses that mean proposed, and not booked yet', list: true },
  skipRows: { description: 'Rows to leave out, such as 4,7-9', list: true },
  keepRows: { description: 'Doubtful rows that are to be read', list: true },
  hiddenRows: { description: "Whether a workbook's hidden rows are read", enum: ['keep', 'skip'] },
  match: {
    description: 'The stored deal that a row stands for, such as 4:ada-2, or 5: for a new deal',
    list: true,
  },
  keepDeals: {
    description:
      'The ids of stored deals to keep, though the sheet blanks them, lacks them or undoes a correction',
    list: true,
  },
  keepAgreed: { description: 'Rows whose deals keep what was agreed before', list: true },
  dropAgreed: { description: 'Rows whose deals lose what was agreed before', list: true },
  accept: {
    description:
      'The codes of questions to answer with yes, such as columns, or for one deal blanked_row:ada',
    list: true,
  },
  ...common,
  ...columnChoices(SHEET_ROLES),
};

/** @type {ChoiceList} */
export const READING_CHOICES = {
  series: {
    description: "Whether the counts are each video's totals so far, or what it gained on each day",
    enum: ['totals', 'gained'],
  },
  accept: SHEET_CHOICES.accept,
  ...common,
  timezone: {
    description: `${common.timezone.description}, but America/Los_Angeles for daily gains`,
  },
  ...columnChoices(READING_ROLES),
};

const LONGEST_LIST = 6000;

/** @param {ChoiceList} choices */
export function parametersOf(choices) {
  const plain = { type: 'string', maxLength: MAX_TEXT, pattern: '^[^\\u0000]*$' };
  const schemas = Object.entries(choices).map(([name, { list, ...choice }]) => [
    name,
    {
      ...plain,
      ...choice,
      ...(list && { maxLength: LONGEST_LIST }),
      ...(choice.enum && { title: `${name[0].toUpperCase()}${name.slice(1)}Choice` }),
    },
  ]);
  return /** @type {object} */ (Object.fromEntries(schemas));
}

/** The choices as query parameters, for the routes that take a sheet. */
export const sheetParameters = {
  campaign: parametersOf(SHEET_CHOICES),
  readings: parametersOf(READING_CHOICES),
};

/**
 * The choices that were made. The routes have checked them, and a blank one is a form's empty field.
 * @param {Choices | null | undefined} choices
 * @returns {Choices}
 */
export function choicesMade(choices) {
  const given = Object.entries(choices ?? {}).map(([name, value]) => [
    name,
    String(value ?? '').trim(),
  ]);
  return Object.fromEntries(given.filter(([, value]) => value));
}
