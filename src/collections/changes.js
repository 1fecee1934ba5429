import { changedFields, copyWith, outside } from '../platform/lists.js';

/** @import { NewEmail } from '../creators/creator-commands.js' */
/** @import { OpeningPayment } from '../deals/payments.js' */
/** @import { Terms } from '../deals/terms.js' */
/** @import { Contents } from './collection.js' */

/** @typedef {{ id: string, creator: string | null }} DealName */
/** @typedef {{ from: unknown, to: unknown }} Change null stands for a term that is not set */

/**
 * @typedef {object} Changes
 * @property {{ videos: string[], deals: DealName[], payments?: (OpeningPayment & { deal: string })[] }} added
 * @property {{ deals: (DealName & { terms: Record<string, Change> })[], currency: Change | null, emails?: NewEmail[] }} changed
 * @property {{ videos: string[], deals: DealName[] }} removed
 */

/**
 * @param {Contents} before
 * @param {Contents} after
 * @param {{ formerIds: Map<string, string>, payments: Map<string, OpeningPayment>, emails: NewEmail[] }} effects `formerIds` are
 *   those of the deals that have taken new ones
 * @returns {Changes}
 */
export function changesBetween(before, after, { formerIds, payments, emails }) {
  const renamed = new Set([...formerIds].flat());
  /** @param {Terms} terms */
  const nameOf = ({ id, creator }) => ({ id, creator: creator ?? null });
  /**
   * @param {Contents} one
   * @param {Contents} other
   */
  const onlyIn = (one, other) => {
    const ids = new Set(other.deals.map(({ id }) => id));
    return {
      videos: outside(one.videos, other.videos),
      deals: one.deals.filter(({ id }) => !ids.has(id) && !renamed.has(id)).map(nameOf),
    };
  };
  const stored = new Map(before.deals.map((deal) => [deal.id, deal]));
  const deals = after.deals.flatMap((deal) => {
    const was = stored.get(formerIds.get(deal.id) ?? deal.id);
    const terms = was ? changedFields(was, deal) : {};
    return Object.keys(terms).length > 0 ? [copyWith(nameOf(deal), { terms })] : [];
  });
  const currency =
    before.currency === after.currency ? null : { from: before.currency, to: after.currency };
  const paid = [...payments].map(([deal, payment]) => ({ deal, ...payment }));
  return {
    added: { ...onlyIn(after, before), ...(paid.length > 0 && { payments: paid }) },
    changed: { deals, currency, ...(emails.length > 0 && { emails }) },
    removed: onlyIn(before, after),
  };
}
