import { catalogue } from '../problems.js';

/** @type {Partial<Record<import('../problems.js').Code, [string, string]>>} */
const REWORDED = {
  collection_not_found: ['No such campaign', 'It may have been deleted.'],
  deal_not_found: ['No such deal', 'It may have been removed from the campaign.'],
  share_not_found: [
    'This link does not work',
    'It has expired, was revoked, or was not copied in full. Ask its sender for a new one.',
  ],
};

/**
 * A problem for someone who has a page before them rather than a query string.
 * @param {Pick<import('../problems.js').Problem, 'code' | 'message'>} problem
 */
export function inPlainWords({ code, message }) {
  const [title, detail] = REWORDED[code] ?? [
    catalogue[code][1],
    message.replace(/ Decide with \?.*$| Nothing was stored\.$/s, ''),
  ];
  return { title, detail };
}
