import { refusalInWords } from '../failures.js';
import { failure } from './errors.js';

/**
 * Names the failure behind a reply that isn't a 200. The status alone can't: a bad key is a 400,
 * and 403 and 429 each stand for both the day's quota and a passing rate limit.
 * @param {number} status
 * @param {string} body
 * @param {(text: string) => string} scrub removes secrets, before shortening can cut one in two
 */
export function readRefusal(status, body, scrub) {
  const { message, reasons } = readErrorBody(body);
  return failure(kindOf(status, message, reasons), refusalInWords(status, scrub(message)));
}

/**
 * Whether a refusal says that a channel is empty, closed or unknown, and nothing of the API or the key.
 * @param {string} body
 */
export function concernsChannel(body) {
  return readErrorBody(body).reasons.some((reason) => /^(?:playlist|channel)[A-Z]/.test(reason));
}

/**
 * @param {number} status
 * @param {string} message
 * @param {string[]} reasons
 * @returns {Parameters<typeof failure>[0]}
 */
function kindOf(status, message, reasons) {
  const because = (/** @type {RegExp} */ pattern) => reasons.some((r) => pattern.test(r));
  if (status >= 500) return 'backend';
  if (status < 400) return 'bad_reply';
  if (status === 408) return 'timeout';
  if (because(/^(API_KEY_INVALID|API_KEY_EXPIRED|keyInvalid|keyExpired)$/)) return 'key_invalid';
  if (because(/^(accessNotConfigured|SERVICE_DISABLED)$/)) return 'api_disabled';
  if (because(/^(API_KEY_\w+_BLOCKED|ipRefererBlocked)$/)) return 'key_restricted';
  if (because(/^dailyLimitExceededUnreg$/) || /unregistered callers/i.test(message)) {
    return 'key_missing';
  }
  if (because(/^(quotaExceeded|dailyLimitExceeded)$/)) return 'quota_exceeded';
  if (status === 429 || because(/^(userR|r)ateLimitExceeded$|^RATE_LIMIT_EXCEEDED$/)) {
    return /per day/i.test(message) ? 'quota_exceeded' : 'rate_limited';
  }
  if (because(/^forbidden$/)) {
    return /missing a valid API key/i.test(message) ? 'key_missing' : 'key_restricted';
  }
  return 'rejected';
}

/**
 * Google puts the reason in `errors`, in `details`, or in both.
 * @param {string} body
 * @returns {{ message: string, reasons: string[] }}
 */
function readErrorBody(body) {
  try {
    const { message, errors, details } = JSON.parse(body).error;
    return {
      message: typeof message === 'string' ? message : '',
      reasons: [errors, details]
        .flat()
        .map((entry) => entry?.reason)
        .filter((reason) => typeof reason === 'string'),
    };
  } catch {
    // Gateways and proxies answer in HTML, which leaves only the status to go by.
    return { message: '', reasons: [] };
  }
}
