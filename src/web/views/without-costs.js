/** @import { Event } from '../../campaign/events.js' */
/** @import { Report } from '../../stats/report.js' */

// Everything here is an allow-list: a field that is added elsewhere stays hidden until it is named.

const TOTALS = 'impressions engagements score likes comments engagementRate videos complete';
const TERMS = 'id creator videos guaranteedViews windowDays startsAt expectedVideos';
const VIDEO = `id url title channelId channelTitle publishedAt status views likes comments
  engagementRate readAt viewsAtDay deal creator`;

/** Whether a deal settles or reopens depends on its price, so those events are not here. */
export const EVENTS_WITHOUT_COSTS = [
  'video.unavailable',
  'video.restored',
  'video.unlisted',
  'deal.guarantee_met',
  'deal.guarantee_missed',
];

/** @type {(names: string) => (from: Record<string, any>) => any} */
function only(names) {
  const fields = names.split(/\s+/);
  return (from) =>
    Object.fromEntries(fields.filter((name) => name in from).map((name) => [name, from[name]]));
}

/** @param {Pick<Report['deals'][number], 'agreed'>} terms */
const agreedViews = ({ agreed }) =>
  agreed?.views === undefined ? {} : { agreed: { views: agreed.views } };

/**
 * The report with no money, and nothing that money decides.
 * @param {Report} report
 * @returns {Report}
 */
export function withoutCosts({ collection, stats, videos, creators, deals }) {
  const [terms, outcome] = [only(TERMS), only('views guarantee evidence')];
  return {
    collection: {
      ...only('id name videos')(collection),
      currency: null,
      deals: collection.deals.map((deal) => ({ ...terms(deal), ...agreedViews(deal) })),
    },
    stats: only(`${TOTALS} stale asOf source`)(stats),
    videos: videos.map(only(VIDEO)),
    creators: creators.map(only(`creator channelIds ${TOTALS}`)),
    deals: deals.map((deal) => ({
      ...terms(deal),
      ...agreedViews(deal),
      ...outcome(deal),
      // "Settled" and "unresolved" differ in whether the amount is known.
      state: deal.state === 'booked' || deal.state === 'running' ? deal.state : 'closed',
    })),
  };
}

/** @type {(event: Event) => Event} */
export const eventWithoutCosts = (event) => ({
  ...only('type at video deal')(event),
  data: only('title status creator guaranteedViews guarantee')(event.data),
});
