import { MAIN_NETWORK } from '../networks/networks.js';
import {
  closed,
  dateTime,
  described,
  listOf,
  numberOrNull,
  orNull,
  record,
  text,
  whole,
  wholeOrNull,
} from '../platform/http/schemas.js';
import { isCurrency } from '../platform/money.js';
import { badParameter } from '../platform/problems.js';
import { estimateChannel, readChannelName, readCpm } from './channel-estimate.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { Lookups } from './lookups.js' */

export const estimateParameters = /** @type {const} */ ({
  channel: {
    type: 'string',
    maxLength: 2000,
    description: 'Its @handle, id or link',
    examples: ['@sample'],
  },
  format: {
    title: 'UploadFormat',
    type: 'string',
    enum: Object.keys(MAIN_NETWORK.formats),
    description: 'Of the next upload; a video by default',
  },
  cpm: { type: 'string', maxLength: 30, description: 'The price of 1,000 views, such as 12.5' },
  currency: {
    type: 'string',
    pattern: '^[A-Z]{3}$',
    description: 'The price is rounded to its minor unit, and otherwise to two decimals',
  },
});

const upload = record('EstimateUpload', {
  video: text,
  title: orNull(text),
  publishedAt: dateTime,
  views: described(whole, 'When the channel was looked up'),
  viewsAtDay30: described(whole, 'Those views, corrected for its age'),
});

const estimate = record('Estimate', {
  channel: described(text, 'As a deal’s term would store it'),
  channelId: text,
  title: orNull(text),
  format: text,
  views: described(wholeOrNull, 'As likely to be passed as missed'),
  low: described(wholeOrNull, 'With `high`, an 80% interval'),
  high: wholeOrNull,
  floor: described(wholeOrNull, 'Reached 19 times in 20'),
  price: described(numberOrNull, '`views` at the CPM, if one was given'),
  reason: described(orNull(text), 'Why the figures are null, if they are'),
  readAt: dateTime,
  uploads: described(listOf(upload), 'Those that it rests on, the newest first'),
});

/**
 * @param {App} app
 * @param {{ lookups: Lookups }} parts
 */
export async function estimateRoutes(app, { lookups }) {
  app.get('/estimate', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getEstimate',
      tags: ['Deals'],
      summary: 'What a channel’s next upload is likely to get by day 30',
      querystring: closed(estimateParameters, ['channel']),
      response: { 200: estimate },
    },
    async handler({ query }) {
      const channel = readChannelName(query.channel);
      const cpm = query.cpm === undefined ? undefined : readCpm(query.cpm);
      if (query.currency && !isCurrency(query.currency))
        throw badParameter('?currency', query.currency, 'must be an ISO 4217 code, such as USD');
      return estimateChannel(await lookups.requireChannel(channel), { ...query, channel, cpm });
    },
  });
}
