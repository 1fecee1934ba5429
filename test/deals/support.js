import { costFrom } from '../../src/deals/cost.js';
import { sumParts } from '../../src/deals/windows/deal-sums.js';
import { NO_PAST, assess } from '../../src/deals/standing.js';
import { addSums } from '../../src/platform/tally.js';
import { videoAsCounted } from '../../src/videos/video.js';

const ID = 'v000000001A';

const video = (views, more) =>
  videoAsCounted({
    status: 'public',
    readAt: 1,
    publicAt: 1,
    goneAt: null,
    views,
    likes: 10,
    comments: 0,
    ...more,
  });

/** A deal's video whose window is open, or has closed on these views. */
export const open = (views, more) => ({
  videoId: ID,
  video: video(views, more),
  deadline: 1,
  figure: null,
});
export const closed = (views, before = null) => ({
  videoId: ID,
  video: video(1e6),
  deadline: 1,
  figure: { views, before },
});
export const stillPrivate = {
  ...open(null, { status: 'unavailable', readAt: null, publicAt: null, likes: null }),
  deadline: null,
};

/** A deal's standing, worked out from nothing. */
export const deal = (terms, parts, currency = 'USD') =>
  assess({ ...NO_PAST, terms, sums: sumParts(parts), currency }, { now: 0, confirmed: 0 }).standing;

export const outcome = (...args) => deal(...args).outcome;
export const costOf = (deals, currency = 'USD') =>
  costFrom(
    deals.reduce((sums, { cost }) => addSums(sums, cost), {}),
    currency,
  );
