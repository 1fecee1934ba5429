// Whether a write still meets what its sender last saw. A refusal says what it would overwrite.
import { dealTag } from '../deals/deal.js';
import { namesTag } from '../platform/http/etag.js';
import { changedFields } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { collectionTag, detailsOf } from './collection.js';

/** @import { Author } from '../access/access.js' */
/** @import { Terms } from '../deals/terms.js' */
/** @import { Outline } from './collection-queries.js' */
/** @import { Details } from './collection.js' */

/**
 * What every write to a collection is given.
 * @typedef {object} Target
 * @property {string} id the collection's
 * @property {string} [ifMatch]
 * @property {string} [ifNoneMatch]
 * @property {boolean} [force]
 * @property {boolean} [keepSettled]
 * @property {boolean} [dryRun]
 */

/** @typedef {Target & Author} Edit */

/**
 * Whether a write that has passed its preconditions was made from the present state.
 * @param {Target} target
 */
export function namesVersion({ ifMatch = '*' }) {
  return ifMatch.trim() !== '*';
}

/**
 * @param {Target & Partial<Details>} target
 * @param {Outline | null | undefined} stored
 */
export function checkCollection(target, stored) {
  const { id, ifMatch, ifNoneMatch } = target;
  const etag = stored && collectionTag(stored);
  if (ifMatch !== undefined && !(etag && namesTag(ifMatch, etag))) {
    const cause = stored ? 'has changed since it was read' : 'does not exist';
    const present = stored && {
      etag,
      currency: stored.currency,
      videoCount: stored.videoCount,
      dealCount: stored.dealCount,
      changes: changedFields(detailsOf(stored), detailsOf(stored, target)),
    };
    throw new Problem(
      'precondition_failed',
      `Collection "${id}" ${cause}. Read it again, then repeat the change.`,
      { subject: 'collection', ...present },
    );
  }
  if (ifNoneMatch !== undefined && etag && namesTag(ifNoneMatch, etag)) {
    throw new Problem(
      'precondition_failed',
      `Collection "${id}" already exists. Choose another id.`,
    );
  }
}

/**
 * A deal's own ETag will do, and so will its collection's.
 * @param {Target & { deal: string, expectedCurrency?: string | null }} target
 * @param {Outline} collection
 * @param {{ was: Terms | undefined, is: Terms | undefined }} change
 */
export function checkDeal(target, collection, { was, is }) {
  const { id, deal, ifMatch, ifNoneMatch, expectedCurrency } = target;
  const { currency } = collection;
  if (expectedCurrency !== undefined && expectedCurrency !== currency) {
    throw new Problem(
      'precondition_failed',
      `Collection "${id}" is in ${currency ?? 'no currency'} now. Check the amounts, then repeat the change.`,
      { subject: 'currency', currency },
    );
  }
  if (ifMatch === undefined && ifNoneMatch === undefined) return;

  const etag = was ? dealTag(was, currency) : null;
  /** @param {string} detail */
  const refusal = (detail) =>
    new Problem('precondition_failed', detail, {
      subject: 'deal',
      etag,
      currency,
      creator: was?.creator ?? null,
      changes: changedFields(was, is),
    });
  const tags = [collectionTag(collection), ...(etag ? [etag] : [])];
  if (ifMatch !== undefined && !tags.some((tag) => namesTag(ifMatch, tag))) {
    throw refusal(
      `Deal "${deal}", or collection "${id}", has changed since it was read. Read it again, then repeat the change.`,
    );
  }
  if (ifNoneMatch !== undefined && was && tags.some((tag) => namesTag(ifNoneMatch, tag)))
    throw refusal(`Deal "${deal}" already exists. Choose another id.`);
}
