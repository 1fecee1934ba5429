import { OTHER_NETWORKS } from '../networks/networks.js';
import {
  dateTime,
  oneOf,
  orNull,
  record,
  text,
  whole,
  wholeOrNull,
  yesNo,
} from '../platform/http/schemas.js';
import { sourceSchema } from '../networks/source.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { Status } from './status.js' */

const bucket = { used: whole, left: whole, forecast: whole };
const method = {
  state: text,
  detail: orNull(text),
  since: orNull(dateTime),
  retryAt: orNull(dateTime),
};
const upstreamMethod = record('UpstreamMethod', method);
const tier = record('Tier', { videos: whole, everySeconds: whole });

const network = record('NetworkStatus', {
  counts: oneOf('CountsSource', ['read', 'entered']),
  reader: orNull(
    record('ReaderStatus', {
      ...method,
      callsPerHour: whole,
      callsLastHour: whole,
      accounts: whole,
      unreadableAccounts: whole,
      everySeconds: whole,
      tokenExpiresAt: orNull(dateTime),
      warning: orNull(text),
    }),
  ),
});

const status = record('Status', {
  source: sourceSchema,
  quota: record('Quota', {
    limit: whole,
    ...bucket,
    resetsAt: dateTime,
    batchGetStats: record('QuotaBucket', bucket),
  }),
  upstream: record('Upstream', {
    ...method,
    batchGetStats: upstreamMethod,
    channels: upstreamMethod,
  }),
  tracker: record('Tracker', { running: yesNo, fresh: tier, young: tier, old: tier }),
  watching: record('Watching', {
    channels: whole,
    everySeconds: whole,
    uploadsEverySeconds: whole,
    callsToday: whole,
    exhausted: { type: 'boolean' },
  }),
  retention: record('Retention', {
    days: whole,
    oldestReadingAt: orNull(dateTime),
    firstDropAt: orNull(dateTime),
    dropped: yesNo,
  }),
  backlog: record('Backlog', { pending: whole, due: whole, oldestDueSeconds: whole }),
  webhook: record('Webhook', {
    state: oneOf('WebhookState', ['off', 'ok', 'failing']),
    detail: orNull(text),
    since: orNull(dateTime),
    undelivered: whole,
    dropped: whole,
  }),
  clock: record('Clock', {
    state: oneOf('ClockState', ['ok', 'ahead', 'behind', 'unknown']),
    skewSeconds: wholeOrNull,
    confirmedAt: orNull(dateTime),
    detail: orNull(text),
  }),
  networks: record(
    'NetworksStatus',
    Object.fromEntries(OTHER_NETWORKS.map(({ name }) => [name, network])),
  ),
});

/**
 * @param {App} app
 * @param {{ loadStatus: () => Promise<Status> }} parts
 */
export async function statusRoutes(app, { loadStatus }) {
  app.get('/status', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getStatus',
      tags: ['Operations'],
      summary: 'Quota, networks, retention and backlog',
      response: { 200: status },
    },
    handler: loadStatus,
  });
}
