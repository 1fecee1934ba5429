import { SECOND } from '../platform/time.js';
import { discordPayload, googleChatPayload, slackPayload, teamsPayload } from './chat-payloads.js';
import { summarize } from './chat-summary.js';
import { escapeEntities } from './inert-text.js';
import { linkTo, sentenceOf } from './webhook-message.js';

/** @import { Line } from './chat-summary.js' */
/** @import { Message } from './webhook-message.js' */

/**
 * @typedef {object} WebhookFormat
 * @property {(messages: Message[], origin: string) => object} payload one request's body
 * @property {number} eventsPerRequest
 * @property {number} requestsPerRound
 * @property {number} quietMs a burst is over when no event has come for this long
 * @property {number} gapMs the least time between two rounds
 * @property {number[]} goneStatuses the answers which say that the URL will not work again
 * @property {(status: number | null) => boolean} blamesEvents whether a failure may be due to what
 *   was sent. Those events then wait on their own, and hold up no others
 * @property {(url: URL) => void} [adjustUrl] changes the configured URL to the one that is called
 */

/** @param {object} payload */
const bytesOf = (payload) => Buffer.byteLength(JSON.stringify(payload));

/**
 * @template {object} Payload
 * @param {(lines: Line[]) => Payload} payloadOf
 * @param {(payload: Payload) => boolean} withinLimit
 * @returns {WebhookFormat}
 */
function chatFormat(payloadOf, withinLimit) {
  /** @param {Line[]} lines */
  const fits = (lines) => withinLimit(payloadOf(lines));
  return {
    payload: (messages, origin) => payloadOf(summarize(messages, { origin, fits })),
    eventsPerRequest: 5000,
    requestsPerRound: 1,
    quietMs: 5 * SECOND,
    // Teams has the lowest rate: 25 cards in 5 minutes. Its webhook answers before the card is
    // posted, so one that is throttled would be lost unseen.
    gapMs: 15 * SECOND,
    goneStatuses: [410],
    // After any other failure the events stay together, and an outage ends in one summary.
    blamesEvents: (status) => status === 400 || status === 413,
  };
}

/** @param {URL} url is changed */
function adjustDiscordUrl(url) {
  // The URL that Discord hands out has no version, and so gets version 6. Before version 8,
  // Retry-After is in milliseconds, and a wait of 43 seconds would be read as 12 hours.
  url.pathname = url.pathname.replace(/^\/api(\/v[1-7])?\/webhooks\//, '/api/v10/webhooks/');
  // Without this, a message that was not saved is no error.
  url.searchParams.set('wait', 'true');
}

/** Every value of WEBHOOK_FORMAT. */
export const WEBHOOK_FORMATS = /** @satisfies {Record<string, WebhookFormat>} */ ({
  json: {
    payload: ([message], origin) => ({
      ...message,
      text: escapeEntities(sentenceOf(message)),
      url: linkTo(origin, message).url,
    }),
    eventsPerRequest: 1,
    requestsPerRound: 20,
    quietMs: 0,
    gapMs: 0,
    goneStatuses: [410],
    blamesEvents: () => true,
  },
  slack: chatFormat(slackPayload, ({ blocks }) => blocks.length <= 50),
  discord: {
    ...chatFormat(discordPayload, ({ content }) => content.length <= 2000),
    // Discord answers 404 for a deleted webhook, and restricts those who keep calling it.
    goneStatuses: [404, 410],
    adjustUrl: adjustDiscordUrl,
  },
  // Half of its 28 KB, which holds even if it counts two bytes for a character.
  teams: chatFormat(teamsPayload, (payload) => bytesOf(payload) <= 14_000),
  'google-chat': chatFormat(googleChatPayload, (payload) => bytesOf(payload) <= 32_000),
});

/** @typedef {keyof typeof WEBHOOK_FORMATS} FormatName */
