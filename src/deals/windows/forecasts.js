// What a running deal is likely to come to at its deadline.
import { networkOf } from '../../networks/networks.js';
import { DAY } from '../../platform/time.js';
import { pooledRange } from '../../videos/forecast.js';
import { videosAwaited } from '../deliverables.js';
import { outcomeOf } from '../outcome.js';
import { commissionBasis } from '../sales/commission.js';

/** @import { Video } from '../../videos/video.js' */
/** @import { Selling } from '../sales/figures.js' */
/** @import { Standing } from '../standing.js' */

/** @typedef {{ views: number, low: number, high: number }} ViewsForecast `low` to `high` is an 80% interval */
/** @typedef {ViewsForecast & { owed: number | null }} Forecast */

const LEAST_HISTORY = 3 * DAY;

/**
 * Whether a video is of a network that the forecast was fitted on, and has been read for long enough.
 * @param {Video} video
 */
export function canForecast({ id, startedAt, oldestAt, readAt, views, publicAt }) {
  if (!networkOf(id).hasForecast) return false;
  if (startedAt === null || oldestAt === null || readAt === null) return false;
  return (
    views !== null && publicAt !== null && readAt - Math.max(startedAt, oldestAt) >= LEAST_HISTORY
  );
}

/**
 * @param {Selling & Pick<Standing, 'sums' | 'outcome'>} deal
 * @returns {Forecast | undefined} none while a video is awaited, or an open window has no forecast
 */
export function forecastOf(deal) {
  const { terms, sums, outcome, currency } = deal;
  const { open = 0, forecasts = 0, gain = 0, paidGain = 0, paidViews = 0 } = sums;
  const measured = outcome.state === 'running' && terms.agreed?.views === undefined;
  if (
    !measured ||
    open === 0 ||
    forecasts < open ||
    outcome.views === null ||
    videosAwaited(deal) > 0
  )
    return undefined;
  const views = outcome.views + gain;
  const { below, above } = pooledRange(sums);
  const closed = { ...sums, open: 0, views, paidViews: paidViews + paidGain };
  return {
    views,
    low: views - below,
    high: views + above,
    // Sales are not forecast, so a commission is on those so far.
    owed: outcomeOf(terms, closed, currency, commissionBasis(deal)).owed,
  };
}
