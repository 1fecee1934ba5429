import { iso } from '../platform/time.js';

/** Every kind of entry in the trail, with its words on pages. */
export const ACTIONS = {
  'deal.created': 'Created',
  'deal.changed': 'Changed',
  'deal.removed': 'Removed',
  'deal.settled': 'Settled',
  'deal.amended': 'Amended',
  'deal.reopened': 'Reopened',
  'payment.recorded': 'Payment recorded',
  'payment.voided': 'Payment voided',
  'flag.dismissed': 'Flag set aside',
  'flag.restored': 'Flag brought back',
  'upload.dismissed': 'Upload set aside',
  'readings.imported': 'Readings imported',
  'readings.removed': 'Reading removed',
  'orders.imported': 'Orders imported',
  'orders.removed': 'Orders removed',
  'collection.changed': 'Campaign changed',
  'collection.removed': 'Campaign deleted',
  'creator.changed': 'Changed',
  'creator.merged': 'Merged',
  'run.created': 'Run made',
  'run.paid': 'Run paid',
  'run.cancelled': 'Run cancelled',
  'payouts.changed': 'Settings of files changed',
  'brand.changed': 'Name or logo changed',
  'share.created': 'Share link made',
  'share.changed': 'Share link’s note changed',
  'share.revoked': 'Share link revoked',
  'person.invited': 'Invited',
  'person.changed': 'Role changed',
  'person.link_made': 'Password link made',
  'person.password_set': 'Password chosen',
  'person.removed': 'Person removed',
  'token.created': 'Token made',
  'token.revoked': 'Token revoked',
};

/**
 * @typedef {object} TrailEntry
 * @property {keyof typeof ACTIONS} action
 * @property {string | null} collectionId null for creators, orders, runs, people and tokens
 * @property {string | null} [dealId]
 * @property {string | null} [creatorId]
 * @property {Record<string, { from: unknown, to: unknown }>} changes
 * @property {number} [byHand] 1 if these terms or details were given in some other way than by a sheet, or this deal was removed by itself
 */

/** @typedef {TrailEntry & { id: number, at: number, author: string }} TrailRow */

/** @param {TrailRow} row */
export function showTrailRow({ id, at, author, action, collectionId, dealId, creatorId, changes }) {
  return {
    id,
    at: iso(at),
    by: author,
    action,
    collection: collectionId,
    deal: dealId ?? null,
    ...(creatorId && { creator: creatorId }),
    changes,
  };
}
