import { minorDigits } from './money.js';
import { iso } from './time.js';

export const EVENT_TYPES = [
  'video.unavailable',
  'video.restored',
  'video.unlisted',
  'deal.guarantee_met',
  'deal.guarantee_missed',
  'deal.settled',
  'deal.reopened',
];

/** @typedef {{ id: number, type: string, at: string, collection: string, video?: string, deal?: string, data: Record<string, any> }} Event */

/**
 * @param {{ id: number, type: string, at: number, collectionId: string, video: string | null, deal: string | null, data: Record<string, any> }} row
 * @returns {Event}
 */
export const showEvent = ({ id, type, at, collectionId, video, deal, data }) => ({
  id,
  type,
  at: iso(at),
  collection: collectionId,
  ...(video !== null && { video }),
  ...(deal !== null && { deal }),
  data,
});

/** @type {(count: number, digits?: number) => string} */
const number = (count, digits = 0) =>
  count.toLocaleString('en-US', { minimumFractionDigits: digits });

/**
 * An event as one sentence. It holds users' text as typed, and may hold an amount.
 * @param {Event} event
 */
export function describeEvent({ type, video, deal, data }) {
  const subject = video
    ? `Video ${data.title ? `“${data.title}” (${video})` : video}`
    : `The deal ${data.creator ? `with ${data.creator}` : deal}`;
  switch (type) {
    case 'video.unavailable':
      return `${subject} is unavailable: it is private or deleted, or its id is wrong.`;
    case 'video.restored':
      return `${subject} is available again${data.status === 'unlisted' ? ', but unlisted' : ''}.`;
    case 'video.unlisted':
      return `${subject} is unlisted.`;
    case 'deal.guarantee_met':
      return `${subject} met its guarantee of ${number(data.guaranteedViews)} views.`;
    case 'deal.guarantee_missed':
      return `${subject} missed its guarantee of ${number(data.guaranteedViews)} views by ${number(data.guarantee.shortfall)}.`;
    case 'deal.settled':
      return `${subject} settled: ${[number(data.owed, minorDigits(data.currency)), data.currency].join(' ').trim()} is owed.`;
    default:
      return `${subject} was reopened: its terms or its readings changed.`;
  }
}

/**
 * Keeps a title from becoming a mention or a link in a chat tool: Slack's three
 * escapes, and a zero-width space that breaks up the rest.
 * @param {string} text
 */
export const inertInChat = (text) =>
  text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@|\](?=\()|:(?=\/\/)/g, '$&\u200b');
