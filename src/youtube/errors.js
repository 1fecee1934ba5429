const KINDS = /** @type {const} */ ({
  key_missing: ['operator', 'YouTube got no API key', 'Set YOUTUBE_API_KEY and restart.'],
  key_invalid: [
    'operator',
    'The API key is wrong or has expired',
    'Put a valid key from the Google Cloud console in YOUTUBE_API_KEY and restart.',
  ],
  api_disabled: [
    'operator',
    "The YouTube Data API is not enabled for the key's project",
    'Enable "YouTube Data API v3" in the Google Cloud console.',
  ],
  key_restricted: [
    'operator',
    "The API key's restrictions shut this server out",
    "In the Google Cloud console, allow this server's address and the YouTube Data API, and remove any referrer restriction.",
  ],
  quota_exceeded: [
    'reset',
    "The day's YouTube quota is spent",
    "It returns at midnight Pacific time. If this recurs, lower DAILY_QUOTA to this service's share of the project's quota.",
  ],
  rate_limited: ['retry', 'YouTube is limiting the rate of calls', 'This passes by itself.'],
  backend: ['retry', 'YouTube failed to answer', 'This usually passes by itself.'],
  timeout: ['retry', 'YouTube did not answer in time', 'If this lasts, check the network.'],
  network: [
    'retry',
    'The connection to YouTube failed',
    'If this lasts, check the network, HTTPS_PROXY and YOUTUBE_URI.',
  ],
  bad_reply: [
    'retry',
    'The reply is not a usable video list',
    'If this lasts, check YOUTUBE_URI and any proxy on the way.',
  ],
  rejected: [
    'operator',
    'The call was refused',
    'Check that YOUTUBE_URI ends in /youtube/v3 and that any proxy on the way allows it.',
  ],
});

/** @typedef {keyof typeof KINDS} Kind */

/** A failed call. It says nothing about whether any video exists. */
export class UpstreamError extends Error {
  /**
   * @param {Kind} kind
   * @param {string} detail what was seen
   */
  constructor(kind, detail) {
    const [, cause, mend] = KINDS[kind];
    super(`${cause} (${detail}). ${mend}`);
    this.name = 'UpstreamError';
    this.kind = kind;
  }
}

/**
 * What ends a failure: trying again, the operator, or the quota's daily reset.
 * @param {Kind} kind
 * @returns {'retry' | 'operator' | 'reset'}
 */
export function remedyOf(kind) {
  return KINDS[kind][0];
}
