/** @typedef {Record<string, { description: string, enum?: string[] }>} ChoiceList */

/** @typedef {Record<string, string | undefined>} Choices values by parameter name */

/** What each column of a campaign sheet can be. */
export const SHEET_ROLES = {
  video: 'the video links',
  id: "the deal's id",
  creator: "the creator's name",
  fee: 'the flat fee',
  cpm: 'the price of 1,000 views',
  cap: 'the most that a deal can cost',
  currency: 'the currency',
  guaranteedViews: 'the guaranteed views',
  windowDays: 'the days in which views count',
  startsAt: "the start of a video's window",
  expectedVideos: 'the number of videos that a deal will have',
  agreedViews: 'the final views that both sides agreed on',
  agreedOwed: 'the final amount that both sides agreed on',
  agreedNote: 'the note on what was agreed',
  status: 'the status that marks cancelled rows',
  platform: 'the platform',
};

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
const columnChoices = (roles) =>
  Object.fromEntries(
    Object.entries(roles).map(([role, holds]) => [
      `${role}Column`,
      { description: `The column with ${holds}: its heading, its letter, or "none"` },
    ]),
  );

/** @type {ChoiceList} */
const common = {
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
  ...common,
  ...columnChoices(SHEET_ROLES),
};

/** @type {ChoiceList} */
export const READING_CHOICES = { ...common, ...columnChoices(READING_ROLES) };
