import { failuresIn, outageWords, refusalInWords } from '../failures.js';

export const failure = failuresIn({
  token_invalid: [
    'The Instagram token is wrong or has expired',
    'Put a valid one in INSTAGRAM_TOKEN and restart.',
  ],
  permission_missing: [
    'The Instagram token lacks a permission',
    'Make one with instagram_basic, instagram_manage_insights and pages_read_engagement, and with ads_read if your role on the Page comes from Business Manager. Put it in INSTAGRAM_TOKEN and restart.',
  ],
  throttled: [
    'Instagram is limiting the rate of calls',
    'This passes within about an hour. If it recurs, check what else uses the Meta app of INSTAGRAM_TOKEN.',
  ],
  ...outageWords('Instagram', 'INSTAGRAM_URI'),
  bad_reply: [
    "Instagram's reply is not usable",
    'If this lasts, check INSTAGRAM_URI and any proxy on the way.',
  ],
  rejected: [
    'Instagram refused the call',
    'Check that INSTAGRAM_ACCOUNT_ID is the id of the professional account that INSTAGRAM_TOKEN manages, and that INSTAGRAM_URI, if set, ends in a version such as /v27.0.',
  ],
});

const NO_SUCH_ACCOUNT = 110;
const BAD_TOKEN = 190;
const THROTTLED = [4, 17, 32, 613];
const TEMPORARY = [1, 2];

/** @typedef {{ code: number, message: string, isTransient: boolean }} ErrorBody */

/**
 * Names the failure behind a reply that isn't a 200. The status alone can't: most are a 400.
 * @param {number} status
 * @param {string} body
 * @param {(text: string) => string} scrub removes secrets, before shortening can cut one in two
 */
export function readRefusal(status, body, scrub) {
  const error = readErrorBody(body);
  return failure(chooseKind(status, error), refusalInWords(status, scrub(error.message)));
}

/**
 * Whether a refusal says that the account asked for is personal or unknown. Meta does not say which.
 * @param {string} body
 */
export function concernsAccount(body) {
  return readErrorBody(body).code === NO_SUCH_ACCOUNT;
}

/**
 * @param {number} status
 * @param {ErrorBody} error
 * @returns {Parameters<typeof failure>[0]}
 */
function chooseKind(status, { code, isTransient }) {
  if (code === BAD_TOKEN) return 'token_invalid';
  if (code === 10 || (code >= 200 && code <= 299)) return 'permission_missing';
  // Throttling can be marked as transient too, and a quick retry would prolong it.
  if (THROTTLED.includes(code) || status === 429) return 'throttled';
  if (TEMPORARY.includes(code) || isTransient || status >= 500) return 'backend';
  if (status < 400) return 'bad_reply';
  return status === 408 ? 'timeout' : 'rejected';
}

/**
 * @param {string} body
 * @returns {ErrorBody} with a code of 0 if it has none
 */
function readErrorBody(body) {
  try {
    const { code, message, is_transient } = JSON.parse(body).error;
    return {
      code: typeof code === 'number' ? code : 0,
      message: typeof message === 'string' ? message : '',
      isTransient: is_transient === true,
    };
  } catch {
    // A page of HTML from a proxy has no code, so its status decides.
    return { code: 0, message: '', isTransient: false };
  }
}
