import { nameOnPages } from '../../deals/deal-names.js';
import { showStanding } from '../../deals/standing.js';
import { loadHeadings } from '../../events/event-queries.js';
import { sumAmounts } from '../../platform/money.js';
import { expectedInWords } from './campaign-words.js';
import { flagOnPage } from './notices.js';

/** @import { Standing } from '../../deals/standing.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/**
 * Its name, and the address of its page.
 * @param {Standing} deal
 */
export function namedDeal(deal) {
  const link = `/campaigns/${deal.collectionId}/deals/${deal.id}/statement`;
  return { name: nameOnPages(deal), link };
}

/**
 * What is to pay of its bills that have a date. Before a deal settles, that is its instalments.
 * @param {Pick<ReturnType<typeof showStanding>, 'bills'>} deal
 */
export function billedSoFar({ bills }) {
  const open = bills.flatMap(({ dueAt, balance }) =>
    dueAt && Number(balance) > 0 ? Number(balance) : [],
  );
  return sumAmounts(open).toNumber();
}

/**
 * Whether its balance would mislead: it is paid in advance, or is to be, and has not settled.
 * @param {Pick<ReturnType<typeof showStanding>, 'bills' | 'state' | 'balance'>} deal
 */
export function paysAhead({ bills, state, balance }) {
  return state !== 'settled' && (bills.length > 1 || Number(balance) < 0);
}

/**
 * Deals as the lists across campaigns show them.
 * @param {Queries} db
 * @param {Standing[]} standings
 */
export async function dealRowsOf(db, standings) {
  const headings = await loadHeadings(db, standings);
  return standings.map((standing) => {
    const shown = showStanding(standing);
    return {
      ...shown,
      ...namedDeal(standing),
      id: standing.id,
      currency: standing.currency,
      guaranteedViews: standing.terms.guaranteedViews,
      expected: expectedInWords({ ...shown, estimatedViews: standing.terms.estimatedViews }),
      campaign: headings.get(standing.collectionId),
      dueSoFar: paysAhead(shown) ? billedSoFar(shown) : null,
      flags: shown.flags.map(flagOnPage),
    };
  });
}
