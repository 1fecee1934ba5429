import { nameOnPages } from '../../deals/deal-names.js';
import { showStanding } from '../../deals/standing.js';
import { loadHeadings } from '../../events/event-queries.js';
import { flagOnPage } from './notices.js';
import { linkTo } from './pages.js';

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
 * The name and the page of a deal's creator, if it has one: by name, or else its first video's channel.
 * @param {Standing} deal
 */
export function creatorOf({ terms: { creator }, firstVideo }) {
  if (creator) return { name: creator, link: linkTo('/creator', { name: creator }) };
  const { channelId: channel, channelTitle } = firstVideo ?? {};
  return channel ? { name: channelTitle ?? channel, link: linkTo('/creator', { channel }) } : null;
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
      campaign: headings.get(standing.collectionId),
      flags: shown.flags.map(flagOnPage),
    };
  });
}
