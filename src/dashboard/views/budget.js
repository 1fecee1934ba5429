// A campaign's cost against its budget.
import { money } from '../format.js';

/** @import { Cost } from '../../deals/cost.js' */
/** @import { Notice } from './notices.js' */

/**
 * The worst that can be said of it, if anything.
 * @param {Cost} cost
 * @returns {Notice | null}
 */
export function budgetNotice({ currency, budget, committed, remaining, exposure, proposed }) {
  if (budget === null) return null;
  const ofBudget = `its budget of ${money(budget, currency)}`;
  if (Number(remaining) < 0) {
    const text = `${money(committed, currency)} is committed, which is ${money(-Number(remaining), currency)} more than ${ofBudget}.`;
    return { tone: 'bad', brief: 'Over budget', text };
  }
  if (exposure === null || exposure > budget) {
    const text =
      exposure === null
        ? `A deal has no cap or no price, so nothing holds the campaign to ${ofBudget}.`
        : `Its deals can come to ${money(exposure, currency)}, which is more than ${ofBudget}.`;
    return { tone: 'warn', brief: 'May pass its budget', text };
  }
  if (proposed <= (remaining ?? Infinity)) return null;
  const text = `${money(proposed, currency)} is proposed, and ${money(remaining, currency)} is left.`;
  return { tone: 'info', brief: 'Proposals exceed the budget', text };
}

/**
 * Such as "$300.00 left of $1,000.00".
 * @param {Cost} cost with a budget
 */
export function budgetInBrief({ currency, budget, remaining, complete }) {
  const whole = money(budget, currency);
  if (remaining === null) return `Budget of ${whole}`;
  if (remaining < 0) return `${money(-remaining, currency)} over ${whole}`;
  return `${complete ? '' : 'At most '}${money(remaining, currency)} left of ${whole}`;
}

/**
 * Its figures, and a bar whose parts are in per cent of its width.
 * @param {Cost} cost as its reader may see it
 */
export function budgetOf(cost) {
  const { currency, budget = null, total, committed, proposed, remaining, complete } = cost;
  if (budget === null) return null;
  const wanted = (committed ?? 0) + proposed;
  const scale = 100 / (Math.max(budget, wanted) || 1);
  const isOver = Number(remaining) < 0;
  return {
    amount: money(budget, currency),
    bar: {
      spent: (total ?? 0) * scale,
      committed: (committed ?? 0) * scale,
      proposed: wanted * scale,
      budget: budget * scale,
    },
    parts: [
      {
        name: 'spent',
        label: 'Cost',
        text: money(total, currency),
        note: 'earned by creators so far',
      },
      {
        name: 'committed',
        label: 'Committed',
        text: money(committed, currency),
        note: 'earned, or booked and still to come',
      },
      {
        name: 'proposed',
        label: 'Proposed',
        text: money(proposed, currency),
        note: 'not booked yet',
      },
      {
        name: isOver ? 'over' : 'remaining',
        label: 'Left',
        text: money(remaining, currency),
        note: complete ? 'after what is committed' : 'at most, as some amounts are unknown',
      },
    ],
  };
}
