/** @import { EventData, EventType } from '../events/event-types.js' */
/** @import { Outcome } from './outcome.js' */
/** @import { Standing } from './standing.js' */

/** @typedef {{ settled?: boolean, guarantee?: 'met' | 'missed', atRisk?: true }} Announced what events have said */

/**
 * @param {Announced} announced
 * @param {Outcome} outcome
 * @param {boolean} replaced whether any of the deal's stored figures was replaced or dropped
 * @returns {{ events: EventType[], announced: Announced }}
 */
export function dealEvents(announced, outcome, replaced) {
  /** @type {EventType[]} */
  const events = [];
  const settled = outcome.state === 'settled';
  const reopened = announced.settled && (replaced || !settled);
  if (reopened) events.push('deal.reopened');

  const status = outcome.guarantee?.status;
  // A count that dips below the guarantee and climbs again is no news.
  const kept =
    status === 'pending' && announced.guarantee === 'met' && !reopened ? 'met' : undefined;
  const guarantee = status === 'met' || status === 'missed' ? status : kept;
  if (guarantee && guarantee !== announced.guarantee) events.push(`deal.guarantee_${guarantee}`);

  if (settled && (reopened || !announced.settled)) events.push('deal.settled');
  return {
    events,
    announced: {
      settled,
      guarantee,
      atRisk: (outcome.state === 'running' && announced.atRisk) || undefined,
    },
  };
}

/**
 * What a deal's events say of it.
 * @param {Pick<Standing, 'terms' | 'currency' | 'creator'>} deal
 * @param {Outcome} outcome
 * @returns {EventData}
 */
export function dealEventData(deal, { lines, ...outcome }) {
  const { terms, currency } = deal;
  return {
    creator: terms.creator ?? null,
    creatorName: deal.creator?.name,
    guaranteedViews: terms.guaranteedViews ?? null,
    ...outcome,
    currency,
  };
}
