// The flags about which posts a deal has, and which of their views count.
import { some } from '../platform/text.js';
import { mixesFormats } from './by-network.js';
import { deliverableInWords, deliveryOf, surplusOf, undelivered } from './deliverables.js';
import { ofVideos } from './flag-type.js';
import { viewsAtMostOf } from './outcome.js';
import { dependsOnViews, goesByViews } from './pricing.js';
import { foundIn, videosAllowed } from './watching/watch.js';

/** @import { FlagFacts, FlagType } from './flag-type.js' */

/**
 * What counts from after their 72 hours come to, once all that are needed have one.
 * @param {Pick<FlagFacts, 'terms' | 'sums'>} deal
 */
export function offeredViewsOf({ terms, sums }) {
  return sums.countsNeeded ? viewsAtMostOf(terms, sums) : null;
}

/**
 * Such as "Reel, 2 × TikTok".
 * @param {Pick<FlagFacts, 'terms' | 'sums'>} deal
 */
export function missingInWords(deal) {
  return deliveryOf(deal)
    .filter(({ count, delivered }) => delivered < count)
    .map(({ deliverable, count, delivered }) => deliverableInWords(deliverable, count - delivered))
    .join(', ');
}

export const DELIVERY_FLAGS = /** @satisfies {Record<string, FlagType>} */ ({
  count_needed: {
    label: 'Count needed',
    tone: 'bad',
    cause({ terms, sums }) {
      const { atLeast = 0, paidAtLeast = 0, unconfirmed = 0 } = sums;
      const reached = (terms.onShortfall === 'proRata' ? paidAtLeast : atLeast) - unconfirmed;
      const isDecided = !dependsOnViews(terms) && reached >= Number(terms.guaranteedViews);
      return !isDecided && sums.countsNeededMark;
    },
    detail(deal) {
      const lack = `${ofVideos(deal.sums.countsNeeded, 'has', 'have')} no reading from the 72 hours after the deadline.`;
      const offered = offeredViewsOf(deal);
      return offered === null
        ? `${lack} Enter the views under Counts.`
        : `${lack} With later readings it has ${some(offered, 'view')}, which can be recorded as the agreed views.`;
    },
  },
  undelivered: {
    label: 'Not all delivered',
    tone: 'bad',
    cause: (deal) => undelivered(deal) > 0 && missingInWords(deal),
    detail: (deal) =>
      `It ended without: ${missingInWords(deal)}. If less is owed for that, record the agreed amount.`,
  },
  mixed_formats: {
    label: 'Mixed formats',
    tone: 'bad',
    cause: ({ terms, sums }) =>
      goesByViews(terms) &&
      !terms.deliverables &&
      mixesFormats(sums) &&
      `${sums.videos} ${sums.unusual}`,
    detail: () =>
      'Its price or guarantee adds up the views of Shorts and other videos, or of several networks. Give it deliverables that say which are counted.',
  },
  unplaced_post: {
    label: 'Post fits no deliverable',
    tone: 'bad',
    cause: (deal) =>
      (surplusOf(deal) || isUndecided(deal)) && `${surplusOf(deal)} ${deal.sums.formatless}`,
    detail: (deal) =>
      [
        surplusOf(deal) > 0 &&
          `${ofVideos(surplusOf(deal), 'is', 'are')} beyond its deliverables, or of another format.`,
        isUndecided(deal) &&
          `${ofVideos(deal.sums.formatless, 'has', 'have')} no known format, which decides whether views are counted.`,
        'In its terms, give a deliverable the link of its post, add a deliverable, or take the post out.',
      ]
        .filter(Boolean)
        .join(' '),
  },
  extra_video: {
    label: 'Extra post',
    tone: 'bad',
    cause: (deal) =>
      deal.watches &&
      !deal.terms.deliverables &&
      foundIn(deal).length > 0 &&
      Number(deal.sums.paidVideos) > videosAllowed(deal) &&
      deal.sums.videos,
    detail: (deal) =>
      `It has more than the ${some(videosAllowed(deal), 'post')} expected, and ${foundIn(deal).slice(0, 3).join(', ')} came from its channel’s uploads. Take out the wrong one, or expect more.`,
  },
});

/** @param {FlagFacts} deal */
function isUndecided({ terms, sums }) {
  return Boolean(sums.formatless) && goesByViews(terms);
}
