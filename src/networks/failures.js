/** What ends each kind of failure: trying again, a longer wait, the operator, or a quota's daily reset. */
const REMEDIES = /** @type {const} */ ({
  key_missing: 'operator',
  key_invalid: 'operator',
  api_disabled: 'operator',
  key_restricted: 'operator',
  token_invalid: 'operator',
  permission_missing: 'operator',
  quota_exceeded: 'reset',
  throttled: 'wait',
  rate_limited: 'retry',
  backend: 'retry',
  timeout: 'retry',
  network: 'retry',
  bad_reply: 'retry',
  rejected: 'operator',
});

/** @typedef {keyof typeof REMEDIES} Kind */

/** A failed call. It says nothing about whether any post exists. */
export class UpstreamError extends Error {
  /**
   * @param {Kind} kind
   * @param {string} message its cause and its mend, with no secret in it
   */
  constructor(kind, message) {
    super(message);
    this.name = 'UpstreamError';
    this.kind = kind;
  }
}

/** @param {Kind} kind */
export function remedyOf(kind) {
  return REMEDIES[kind];
}

/**
 * Gives the function that makes one network's failures, in its own words.
 * @template {Kind} Own
 * @param {Record<Own, [cause: string, mend: string]>} words
 * @returns {(kind: Own, detail: string) => UpstreamError} `detail` is what was seen
 */
export function failuresIn(words) {
  return (kind, detail) => {
    const [cause, mend] = words[kind];
    return new UpstreamError(kind, `${cause} (${detail}). ${mend}`);
  };
}

/**
 * The words for an outage, which are alike for every network.
 * @param {string} label the network's
 * @param {string} setting the one that names its server
 * @returns {Record<'backend' | 'timeout' | 'network', [cause: string, mend: string]>}
 */
export function outageWords(label, setting) {
  return {
    backend: [`${label} failed to answer`, 'This usually passes by itself.'],
    timeout: [`${label} did not answer in time`, 'If this lasts, check the network.'],
    network: [
      `The connection to ${label} failed`,
      `If this lasts, check the network, HTTPS_PROXY and ${setting}.`,
    ],
  };
}

const MAX_QUOTED = 300;

/**
 * The detail of a refusal, on one short line.
 * @param {number} status
 * @param {string} message without secrets, since shortening it could cut one in two
 */
export function refusalInWords(status, message) {
  const quoted = message
    .replace(/<\/?a\b[^<>]*>/g, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, MAX_QUOTED)
    .toWellFormed();
  return quoted ? `HTTP ${status}: ${quoted}` : `HTTP ${status}`;
}
