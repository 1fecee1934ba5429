import { changedFields, copyWith } from '../platform/lists.js';
import { iso } from '../platform/time.js';
import { showEvidence } from './deal.js';

/** @import { Author } from '../access/access.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Deal } from './deal.js' */
/** @import { Standing } from './standing.js' */

/** Why a settlement was made. */
export const CAUSES = {
  reading: 'Its last window closed',
  edit: 'Its terms were set or changed',
  import: 'Past readings were imported or removed',
  orders: 'Its client’s orders were imported',
  migration: 'An upgrade of the service found it settled',
};

/**
 * Who or what makes a change to deals, and when.
 * @typedef {Author & { cause: keyof typeof CAUSES }} Occasion
 */

/** @typedef {ReturnType<typeof settlementOf>} Settlement */

/**
 * The record of a deal that has just settled, in the form that it is shown in for good.
 * @param {Deal} deal
 * @param {Occasion} occasion
 */
export function settlementOf({ terms, standing, parts }, { by, cause }) {
  const { views, lines, owed, guarantee } = standing.outcome;
  return {
    number: Number(standing.settlement?.number),
    at: iso(Number(standing.settlement?.at)),
    by,
    cause,
    currency: standing.currency,
    terms,
    views,
    lines,
    owed,
    guarantee,
    evidence: showEvidence(parts),
  };
}

/**
 * What the trail says of a change to a settled amount, if there is one.
 * @param {Standing | null} was
 * @param {Standing} is
 * @returns {TrailEntry[]}
 */
export function settlementEntries(was, is) {
  const about = { collectionId: is.collectionId, dealId: is.id };
  const last = was?.settlement;
  if (is.settlement?.number !== last?.number) {
    const changes = changedFields(settledAs(last), settledAs(is.settlement));
    const amended = last && (changes.owed || changes.currency);
    return [copyWith(about, { action: amended ? 'deal.amended' : 'deal.settled', changes })];
  }
  if (was?.outcome.state !== 'settled' || is.outcome.state === 'settled') return [];
  return [
    { ...about, action: 'deal.reopened', changes: changedFields(standsAt(was), standsAt(is)) },
  ];
}

/** @param {Standing['settlement'] | undefined} settlement */
const settledAs = (settlement) =>
  settlement && {
    settlement: settlement.number,
    owed: settlement.owed,
    currency: settlement.currency,
  };

/** @param {Pick<Standing, 'currency'> & { outcome: Pick<Standing['outcome'], 'state' | 'owed'> }} deal */
export function standsAt({ outcome: { state, owed }, currency }) {
  return { state, owed, currency };
}
