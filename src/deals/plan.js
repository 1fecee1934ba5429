// What deals have delivered, against what was agreed of them.
import { progressOf } from './deliverables.js';

/** @import { Standing } from './standing.js' */

const SUMS = /** @type {const} */ ([
  'agreed',
  'delivered',
  'guarantees',
  'guaranteesMet',
  'guaranteesMissed',
  'viewsGuaranteed',
  'viewsDelivered',
]);

/** @typedef {Partial<Record<(typeof SUMS)[number], number | string>>} PlanSums */

/** @type {(name: string) => boolean} */
export const isPlanSum = (name) => SUMS.some((own) => own === name);

/**
 * What one booked deal adds to them. Views are summed only once it has begun, and while they are known.
 * @param {Pick<Standing, 'terms' | 'sums' | 'outcome'>} deal
 * @returns {PlanSums}
 */
export function planSumsOf(deal) {
  const { guarantee, state, views } = deal.outcome;
  const delivery = progressOf(deal);
  if (!guarantee) return delivery;
  return Object.assign(delivery, {
    guarantees: 1,
    guaranteesMet: Number(guarantee.status === 'met'),
    guaranteesMissed: Number(guarantee.status === 'missed'),
    // As text, because such sums can pass what a number holds exactly.
    viewsGuaranteed: String(views === null || state === 'booked' ? 0 : deal.terms.guaranteedViews),
    viewsDelivered: String(state === 'booked' ? 0 : (views ?? 0)),
  });
}

/** @typedef {NonNullable<ReturnType<typeof planFrom>>} Plan */

/**
 * Final reports store this.
 * @param {PlanSums} sums
 */
export function planFrom(sums) {
  const plan = Object.fromEntries(SUMS.map((name) => [name, Number(sums[name] ?? 0)]));
  if (plan.agreed + plan.guarantees === 0) return null;
  return /** @type {Record<(typeof SUMS)[number], number>} */ (plan);
}
