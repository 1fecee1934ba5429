// A channel's estimate as the API gives it, with its price, or the reason why it has none.
import Big from 'big.js';
import { TERMS } from '../deals/terms.js';
import { MAIN_NETWORK } from '../networks/networks.js';
import { MAX_AMOUNT, roundToMinor } from '../platform/money.js';
import { badParameter } from '../platform/problems.js';
import { some } from '../platform/text.js';
import { iso } from '../platform/time.js';
import { FEWEST_UPLOADS, coefficientsFor, estimateViews, viewsOnDay } from './estimate.js';
import { channelNames } from './lookup.js';
import { YOUNGEST_DAYS, usableUploads, whyUnusable } from './usable-uploads.js';

/** @import { ReadChannel } from './lookups.js' */

/** @typedef {{ channel: string, format?: string, cpm?: number, currency?: string | null }} Question */
/** @typedef {ReturnType<typeof estimateChannel>} ChannelEstimate */

export const USUAL_FORMAT = String(MAIN_NETWORK.usualFormat);

const LEFT_OUT = {
  young: `under ${YOUNGEST_DAYS} days old`,
  old: 'over a year old',
  hidden: 'with hidden views',
  unwatched: 'with no views',
};

/**
 * The channel that a text names, as a deal's term would store it.
 * @param {string} text
 */
export function readChannelName(text) {
  const parsed = channelNames.parse(text);
  if ('reason' in parsed) throw badParameter('?channel', text, parsed.reason);
  return parsed.channel;
}

/** @param {string} text */
export function readCpm(text) {
  const cpm = /^\d*\.?\d+$/.test(text) ? Number(text) : NaN;
  if (cpm <= TERMS.cpm.most) return cpm;
  throw badParameter(
    '?cpm',
    text,
    `cpm must be a number from 0 to ${TERMS.cpm.most}, such as 12.5`,
  );
}

/**
 * One upload of a format, in a sentence.
 * @param {string} format
 */
export function formatInWords(format) {
  return format === 'short' ? 'Short' : format;
}

/**
 * @param {ReadChannel} seen
 * @param {string} format
 */
function whyTooFew({ uploads, readAt }, format) {
  if (uploads.length === 0) return 'This channel has no public uploads.';
  const noun = formatInWords(format);
  const causes = uploads
    .filter((upload) => upload.format === format)
    .map((upload) => whyUnusable(upload, readAt));
  /** @param {string | null} cause */
  const countOf = (cause) => causes.filter((other) => other === cause).length;
  const leftOut = Object.entries(LEFT_OUT)
    .filter(([cause]) => countOf(cause) > 0)
    .map(([cause, words]) => `${some(countOf(cause), noun)} ${words}`);
  const tooFew = `An estimate needs ${FEWEST_UPLOADS} ${noun}s, and this channel has ${countOf(null) || 'none'} to go by among its latest ${some(uploads.length, 'upload')}.`;
  return leftOut.length > 0 ? `${tooFew} Left out: ${leftOut.join(', ')}.` : tooFew;
}

/**
 * What a deal at that CPM would owe for some views.
 * @param {number} views
 * @param {number} cpm
 * @param {string | null} currency
 */
function priceAtCpm(views, cpm, currency) {
  const price = Big(cpm).times(views).times('0.001');
  if (price.gt(MAX_AMOUNT))
    throw badParameter('?cpm', cpm, 'at this CPM the price is more than any amount can be');
  return roundToMinor(price, currency);
}

/**
 * Ages are those at the lookup, so the figures stay the same for as long as it is kept.
 * @param {ReadChannel} seen
 * @param {Question} question
 */
export function estimateChannel(seen, { channel, format = USUAL_FORMAT, cpm, currency = null }) {
  const fitted = coefficientsFor(format);
  const uploads = usableUploads(seen.uploads, format, seen.readAt).map((upload) => ({
    ...upload,
    age: seen.readAt - upload.publishedAt,
  }));
  const estimate = estimateViews(uploads, fitted);
  return {
    channel,
    channelId: seen.id,
    title: seen.title,
    format,
    ...(estimate ?? { views: null, low: null, high: null, floor: null }),
    price: estimate && cpm !== undefined ? priceAtCpm(estimate.views, cpm, currency) : null,
    reason: estimate ? null : whyTooFew(seen, format),
    readAt: iso(seen.readAt),
    uploads: uploads.map((upload) => ({
      video: upload.video,
      title: upload.title,
      publishedAt: iso(upload.publishedAt),
      views: upload.views,
      viewsAtDay30: Math.round(viewsOnDay(upload, fitted)),
    })),
  };
}
