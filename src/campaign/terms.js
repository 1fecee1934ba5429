import { Problem } from '../problems.js';
import { MAX_AMOUNT } from './money.js';

export const MAX_VIDEOS = 50_000;
export const MAX_DEALS = 50_000;
export const MAX_DEAL_VIDEOS = 1000;
export const MAX_TEXT = 300;
export const MAX_WINDOW_DAYS = 3650;
export const DEFAULT_WINDOW_DAYS = 30;

/** The form of a collection's id and a deal's. */
export const ID_PATTERN = '^(?!\\.+$)[A-Za-z0-9._~-]{1,128}$';

/**
 * A deal as it was agreed. A term that is not set is absent.
 * @typedef {object} Terms
 * @property {string} id
 * @property {string[]} videos plain ids, each once
 * @property {string} [creator]
 * @property {number} [fee]
 * @property {number} [cpm]
 * @property {number} [cap]
 * @property {number} [guaranteedViews]
 * @property {number} [windowDays]
 * @property {Record<string, string>} [startsAt] ISO times by video id
 * @property {number} [expectedVideos] how many videos the deal will have in all
 * @property {{ views?: number, owed?: number, note?: string }} [agreed]
 */

/** @typedef {Omit<Terms, 'id'> & { id?: string }} DraftTerms */

/**
 * @typedef {object} Collection
 * @property {string} id
 * @property {string | null} name
 * @property {string | null} currency
 * @property {string[]} videos in first-seen order, the deals' included
 * @property {Terms[]} deals
 */

/** @typedef {{ field: string, value: unknown, reason: string }} Fault `field` is a path in the deal */

/**
 * What is wrong with one deal's terms, whether they came as JSON or from a sheet.
 * @param {DraftTerms} terms
 * @returns {Fault[]}
 */
export function faultsOf(terms) {
  /** @type {Fault[]} */
  const faults = [];
  /** @type {(field: string, value: unknown, reason: string) => void} */
  const fault = (field, value, reason) => void faults.push({ field, value, reason });
  /** @type {(field: string, value: number | undefined, least: number, most: number, whole?: boolean) => void} */
  const range = (field, value, least, most, whole) => {
    if (value === undefined) return;
    const name = field.replace('/', '.');
    if (value < 0) fault(field, value, `${name} cannot be negative`);
    else if (value < least || value > most)
      fault(field, value, `${name} must be from ${least} to ${most}`);
    else if (whole && !Number.isInteger(value))
      fault(field, value, `${name} must be a whole number`);
  };
  const { fee, cap, videos, agreed } = terms;

  range('fee', fee, 0, MAX_AMOUNT);
  range('cpm', terms.cpm, 0, 1e9);
  range('cap', cap, 0, MAX_AMOUNT);
  range('guaranteedViews', terms.guaranteedViews, 0, 1e15, true);
  range('windowDays', terms.windowDays, 1, MAX_WINDOW_DAYS, true);
  range('expectedVideos', terms.expectedVideos, 0, MAX_DEAL_VIDEOS, true);
  range('agreed/views', agreed?.views, 0, 1e15, true);
  range('agreed/owed', agreed?.owed, 0, MAX_AMOUNT);

  if (fee !== undefined && cap !== undefined && cap >= 0 && cap < fee) {
    fault(
      'cap',
      cap,
      `the cap is below the fee of ${fee}; the cap limits the fee and the CPM amount together`,
    );
  }
  if (agreed && agreed.views === undefined && agreed.owed === undefined) {
    fault('agreed', agreed, 'agreed needs views, owed or both');
  }
  if (videos.length > MAX_DEAL_VIDEOS) {
    fault('videos', videos, `a deal holds at most ${MAX_DEAL_VIDEOS} videos`);
  }
  for (const video of Object.keys(terms.startsAt ?? {})) {
    if (!videos.includes(video))
      fault(`startsAt/${video}`, video, `${video} is not one of this deal's videos`);
  }
  if (terms.creator !== undefined && !isPlainText(terms.creator, MAX_TEXT)) {
    fault('creator', terms.creator, textRule('creator', MAX_TEXT));
  }
  if (agreed?.note !== undefined && !isPlainText(agreed.note, 2000)) {
    fault('agreed/note', agreed.note, textRule('the note', 2000));
  }
  return faults;
}

/**
 * A NUL or half a surrogate pair cannot be stored as it was sent.
 * @param {string} text
 * @param {number} most
 */
export const isPlainText = (text, most) =>
  text.length <= most && !text.includes('\0') && text.isWellFormed();

/** @type {(name: string, most: number) => string} */
export const textRule = (name, most) =>
  `${name} must be valid text of at most ${most} characters, without NUL`;

/**
 * Spellings of a name that differ only in case, spacing or Unicode form are one creator.
 * @param {string} creator
 */
export const creatorKey = (creator) =>
  creator.normalize().trim().replace(/\s+/g, ' ').toLowerCase();

/** @type {(videos: number, deals: number) => void} */
export function checkSize(videos, deals) {
  if (videos <= MAX_VIDEOS && deals <= MAX_DEALS) return;
  const [count, most, what] =
    videos > MAX_VIDEOS ? [videos, MAX_VIDEOS, 'videos'] : [deals, MAX_DEALS, 'deals'];
  throw new Problem(
    'too_large',
    `A collection holds at most ${most} ${what}, and this would have ${count}. Split it.`,
  );
}
