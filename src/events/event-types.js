import { withoutPrefix } from '../networks/networks.js';
import { amountInWords } from '../platform/in-words.js';
import { numberInWords } from '../platform/text.js';
import { iso } from '../platform/time.js';
import { postTitle } from '../videos/post-title.js';

/**
 * What was true of an event's video or deal when it happened.
 * @typedef {object} EventData
 * @property {string | null} [title]
 * @property {string} [status]
 * @property {string | null} [creator]
 * @property {string} [creatorName] what a deal goes by, if it names no creator
 * @property {number | null} [guaranteedViews]
 * @property {{ shortfall: number | null } | null} [guarantee]
 * @property {number | null} [owed]
 * @property {string | null} [currency]
 * @property {{ owed: number, currency: string | null }} [from] what a settled amount was
 * @property {{ owed: number, currency: string | null }} [to]
 * @property {number} [paid] before that amendment
 * @property {string} [code] a flag's
 * @property {string} [detail]
 * @property {string} [requirement] a check's
 * @property {string | null} [nearMiss]
 */

/**
 * What is true now of an event's video or deal.
 * @typedef {Pick<EventData, 'status' | 'guaranteedViews' | 'owed' | 'currency'> & { state?: string,
 *   hasSettled?: boolean, guarantee?: { status: string, shortfall: number | null } | null }} Present
 */

/**
 * @typedef {object} EventEntry
 * @property {(data: EventData) => string} wording its sentence, after the video's or deal's name
 * @property {boolean} money whether a price decides it. A report without costs leaves it out
 * @property {(data: EventData, present: Present) => boolean} [stillTrue] A client's report has an
 *   event only while this holds, and never one whose type lacks it
 * @property {'good' | 'bad'} [tone]
 */

/** @param {number | null} [count] */
const number = (count) => numberInWords(Number(count));

/** @param {EventData} data */
const dealOf = ({ creator, creatorName }) =>
  (creator ?? creatorName) ? `the deal with ${creator ?? creatorName}` : 'its deal';

/** @param {EventData} data */
const required = ({ requirement }) =>
  requirement === 'paidPromotion'
    ? 'the paid-promotion label'
    : `“${requirement}” in its description`;

/** @type {EventEntry['stillTrue']} */
const sameStatus = (data, { status }) => status === data.status;

/** Every kind of event. The API's schema, the pages and the webhooks follow from these entries. */
export const EVENT_TYPES = /** @satisfies {Record<string, EventEntry>} */ ({
  'video.unavailable': {
    wording: () => 'is unavailable: it is private or deleted, or its ID is wrong',
    stillTrue: sameStatus,
    money: false,
    tone: 'bad',
  },
  'video.restored': {
    wording: ({ status }) => `is available again${status === 'unlisted' ? ', but unlisted' : ''}`,
    stillTrue: sameStatus,
    money: false,
    tone: 'good',
  },
  'video.unlisted': { wording: () => 'is unlisted', stillTrue: sameStatus, money: false },
  'deal.guarantee_met': {
    wording: ({ guaranteedViews }) => `met its guarantee of ${number(guaranteedViews)} views`,
    stillTrue: (data, { guaranteedViews, guarantee }) =>
      guarantee?.status === 'met' && guaranteedViews === data.guaranteedViews,
    money: false,
    tone: 'good',
  },
  'deal.guarantee_missed': {
    wording: ({ guaranteedViews, guarantee }) =>
      `missed its guarantee of ${number(guaranteedViews)} views by ${number(guarantee?.shortfall)}`,
    stillTrue: (data, { guaranteedViews, guarantee }) =>
      guarantee?.status === 'missed' &&
      guaranteedViews === data.guaranteedViews &&
      guarantee.shortfall === data.guarantee?.shortfall,
    money: false,
    tone: 'bad',
  },
  'deal.settled': {
    wording: (data) => `settled: ${amountInWords(data)} is owed`,
    stillTrue: (data, { state, owed, currency }) =>
      state === 'settled' && owed === data.owed && currency === data.currency,
    money: true,
  },
  'deal.reopened': {
    wording: () => 'was reopened: its terms or its readings changed',
    stillTrue: (_, { state, hasSettled = false }) => hasSettled && state !== 'settled',
    money: true,
  },
  'deal.amended': {
    wording: ({ from = {}, to = {}, paid }) =>
      `was amended from ${amountInWords(from)} to ${amountInWords(to)}${paid ? `, of which ${amountInWords({ ...to, owed: paid })} is already paid` : ''}`,
    money: true,
  },
  'deal.flagged': {
    wording: ({ detail = '' }) => `needs a look. ${detail.slice(0, -1)}`,
    money: true,
    tone: 'bad',
  },
  'deal.live': {
    wording: (data) => `was found on its channel, and has joined ${dealOf(data)}`,
    money: false,
    tone: 'good',
  },
  'deal.check_failed': {
    wording: (data) =>
      `of ${dealOf(data)} lacks ${required(data)}${data.nearMiss ? `. It is nearly there, but ${data.nearMiss}` : ''}`,
    money: false,
    tone: 'bad',
  },
  'deal.check_restored': {
    wording: (data) => `of ${dealOf(data)} now has ${required(data)}`,
    money: false,
    tone: 'good',
  },
});

/** @typedef {keyof typeof EVENT_TYPES} EventType */

/**
 * @typedef {object} EventRow
 * @property {string} collectionId
 * @property {number} id
 * @property {EventType} type
 * @property {number} at
 * @property {string | null} video
 * @property {string | null} deal
 * @property {EventData} data
 */

/**
 * @param {EventType} type
 * @returns {EventEntry}
 */
export function eventEntry(type) {
  if (!Object.hasOwn(EVENT_TYPES, type)) throw new Error(`EVENT_TYPES has no entry for ${type}.`);
  return EVENT_TYPES[type];
}

/** @param {EventRow} event */
export function showEvent({ id, type, at, collectionId, video, deal, data }) {
  return {
    id,
    type,
    at: iso(at),
    collection: collectionId,
    ...(video !== null && { video }),
    ...(deal !== null && { deal }),
    data,
  };
}

/**
 * A post with no title is told from others by its ID, which a client has no use for.
 * @param {string} id
 * @param {string | null | undefined} title
 * @param {boolean} withId
 */
function postInWords(id, title, withId) {
  if (title) return `The post “${title}”`;
  return `The ${postTitle({ id })}${withId ? ` with the ID ${withoutPrefix(id)}` : ''}`;
}

/**
 * An event as one sentence. It holds users' text as typed, and may hold an amount.
 * @param {EventRow} event
 * @param {{ forClient?: boolean }} [reader]
 */
export function describeEvent({ type, video, deal, data }, { forClient = false } = {}) {
  const name = data.creator ?? data.creatorName;
  const subject = video
    ? postInWords(video, data.title, !forClient)
    : `The deal ${name ? `with ${name}` : deal}`;
  return `${subject} ${eventEntry(type).wording(data)}.`;
}
