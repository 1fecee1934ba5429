import { timeInWords } from '../platform/in-words.js';
import { chunksOf } from '../platform/lists.js';
import { HOUR, MINUTE } from '../platform/time.js';
import { dueDeliveries, eventState, newestDelivery } from './delivery-queries.js';
import { createWebhookClient } from './webhook-client.js';
import { WEBHOOK_FORMATS } from './webhook-formats.js';
import { backOff, createBurstWatch, isPaused } from './webhook-waits.js';

/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { ProxySettings } from '../platform/http/dispatcher.js' */
/** @import { Delivery } from './delivery-queries.js' */
/** @import { Round, recordDeliveries } from './event-commands.js' */
/** @import { Failure } from './webhook-client.js' */
/** @import { FormatName, WebhookFormat } from './webhook-formats.js' */

/** @typedef {ReturnType<typeof createWebhooks>} Webhooks */

/** @param {Delivery[]} deliveries */
const idsOf = (deliveries) => deliveries.map(({ eventId }) => eventId);

/**
 * Sends queued events, one request at a time and at least once.
 * @param {object} parts
 * @param {string} parts.url
 * @param {FormatName} parts.formatName
 * @param {string | null} parts.secret
 * @param {Required<ProxySettings>} parts.proxy
 * @param {string} parts.runId
 * @param {() => string} parts.origin where the dashboard is
 * @param {Queries} parts.db
 * @param {Writes<{ recordDeliveries: typeof recordDeliveries }>} parts.write
 * @param {{ webhookMs: number }} parts.timings
 * @param {() => number} parts.now
 * @param {import('pino').Logger} parts.log
 */
export function createWebhooks({
  url,
  formatName,
  secret,
  proxy,
  runId,
  origin,
  db,
  write,
  timings,
  now,
  log,
}) {
  /** @type {WebhookFormat} */
  const format = WEBHOOK_FORMATS[formatName];
  const client = createWebhookClient({
    url,
    adjustUrl: format.adjustUrl,
    secret,
    proxy,
    deadlineMs: timings.webhookMs,
    now,
  });
  const burst = createBurstWatch(format.quietMs);
  let failedRounds = 0;
  let closed = false;

  /** What to send now, as the deliveries of each request. */
  async function nextRequests() {
    const { receiver = {} } = await eventState.read(db, 'receiver');
    if (receiver.goneInRun === runId) return [];
    if (receiver.pause && isPaused(receiver.pause, now())) return [];
    if (!burst.isOver(await newestDelivery(db, now()), now())) return [];
    const { eventsPerRequest, requestsPerRound } = format;
    const due = await dueDeliveries(db, now(), eventsPerRequest * requestsPerRound);
    return chunksOf(due, eventsPerRequest);
  }

  /** @param {Delivery[]} deliveries */
  function send(deliveries) {
    const inOrder = deliveries.toSorted((a, b) => a.eventId - b.eventId);
    const messages = inOrder.map(({ body }) => JSON.parse(body));
    // By its newest event, so that a summary which has grown is not taken for a repeat.
    const { messageId } = inOrder[inOrder.length - 1];
    return client.post(messageId, JSON.stringify(format.payload(messages, origin())));
  }

  /**
   * @param {Failure} failure
   * @param {Delivery[]} deliveries those of the request that failed
   * @returns {Pick<Round, 'receiver' | 'postponed'>}
   */
  function afterFailure({ status, message, retryAfterMs }, deliveries) {
    if (status !== null && format.goneStatuses.includes(status)) {
      const detail = `${message} The webhook is gone, so sending has stopped. Events are kept: set a working WEBHOOK_URL and restart.`;
      log.error(detail);
      return { receiver: { message: detail, goneInRun: runId } };
    }
    const ms = Math.max(format.gapMs, retryAfterMs, backOff(failedRounds++, MINUTE));
    const asked =
      retryAfterMs > 0
        ? ` At its request, sending waits until ${timeInWords(now() + ms, { seconds: true })}.`
        : '';
    const receiver = { message: message + asked, pause: { from: now(), ms } };
    if (!format.blamesEvents(status)) return { receiver };
    const retryAt = now() + backOff(deliveries[0].attempts, HOUR);
    return { receiver, postponed: { eventIds: idsOf(deliveries), retryAt } };
  }

  return {
    /**
     * Sends one round, and says whether more may be waiting.
     * @param {() => boolean} holdsLease A round with a slow receiver can last minutes. It ends
     *   early if another worker has taken over, or both would send the same events
     */
    async deliver(holdsLease) {
      /** @type {number[]} */
      const delivered = [];
      let failed;
      for (const deliveries of await nextRequests()) {
        if (!holdsLease()) break;
        const failure = await send(deliveries);
        if (failure) {
          if (!closed) failed = afterFailure(failure, deliveries);
          break;
        }
        delivered.push(...idsOf(deliveries));
        failedRounds = 0;
      }
      if (delivered.length === 0 && !failed) return false;
      const outcome = failed ?? { receiver: { pause: { from: now(), ms: format.gapMs } } };
      await write.recordDeliveries({ delivered, ...outcome, now: now() });
      return !failed;
    },
    close() {
      closed = true;
      return client.close();
    },
  };
}
