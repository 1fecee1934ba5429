import { SECOND } from '../platform/time.js';

/**
 * How long the service waits, in milliseconds. No setting changes these. They are part of the
 * config so that a test can shorten one instead of waiting it out, or lengthen one instead of
 * racing it.
 */
export const TIMINGS = {
  /** For a request's headers to arrive. */
  headersMs: 10 * SECOND,
  /** For a whole request to arrive, with its body. */
  requestMs: 60 * SECOND,
  /** Between two checks of those limits. */
  requestCheckMs: 2 * SECOND,
  /** For a connection's next request, after a reply. */
  keepAliveMs: 72 * SECOND,
  /** For any byte in either direction, while a request is under way. */
  silentConnectionMs: 90 * SECOND,
  /** For a job, such as a page or an export, from queueing it to its end. */
  jobMs: 60 * SECOND,
  /** For one call to YouTube, from queueing it to its last byte. */
  youtubeCallMs: 10 * SECOND,
  /** The same for Instagram, whose pages of posts take longer. */
  instagramCallMs: 30 * SECOND,
  /** For a webhook's receiver to answer. Standard Webhooks advises 15 to 30 seconds. */
  webhookMs: 30 * SECOND,
  /** For a video's first reading. After that, its first readers get what is known. */
  firstReadMs: 5 * SECOND,
  /**
   * For a worker to read the videos that it claimed. After that, another may read them. Keep it under
   * CLOCK_TOLERANCE: a claim that ends later is dropped, as one that a clock set ahead has made.
   */
  claimMs: 30 * SECOND,
  /** For the tracker to renew its lease. After that, another worker may take over. */
  leaseMs: 6 * SECOND,
};
