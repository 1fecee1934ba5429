import { connect } from '../connection.js';
import { concernsAccount, failure, readRefusal } from './errors.js';
import { readCursor, readPage, readToken, readUsage } from './reply.js';

/** @import { ConnectionLimits } from '../connection.js' */
/** @import { AccountClient } from '../network.js' */

const POSTS_PER_PAGE = 50;
const HANDLE = /^[\w.]{1,30}$/;

// Asking for `shortcode` fails the whole call, and `children` uses up the app's allowance of time.
const POST_FIELDS =
  'id,permalink,timestamp,caption,media_product_type,view_count,like_count,comments_count';

/**
 * A client of Business Discovery that makes exactly one attempt per call: each attempt counts
 * against the hour's limit, so retrying is left to whoever books it.
 * @param {{ uri: string, token: string, accountId: string } & ConnectionLimits} options `uri` is like
 *   `https://graph.facebook.com/v27.0`, and `accountId` is the operator's own professional account
 * @returns {AccountClient}
 */
export function createInstagramClient({ uri, token, accountId, ...limits }) {
  const scrub = createScrubber(token);
  const connection = connect(uri, { connections: 4, ...limits, failure, scrub });

  /**
   * @param {string} node
   * @param {Record<string, string>} parameters
   */
  function get(node, parameters) {
    const query = new URLSearchParams({ ...parameters, access_token: token });
    return connection.get(`/${encodeURIComponent(node)}?${query}`);
  }

  return {
    async page(handle, cursor) {
      const fields = writeFields(handle, cursor);
      const { status, headers, date, body } = await get(accountId, { fields });
      const usage = readUsage(headers['x-app-usage']);
      if (status === 200) return { page: readPage(body, { isFirst: !cursor }), date, usage };
      if (concernsAccount(body)) return { page: null, date, usage };
      throw readRefusal(status, body, scrub);
    },

    async inspectToken() {
      const { status, body } = await get('debug_token', { input_token: token });
      if (status !== 200) throw readRefusal(status, body, scrub);
      return readToken(body);
    },

    close: connection.close,
  };
}

/**
 * The expression has no way to quote a value, so one that could break out of it is refused.
 * @param {string} handle
 * @param {string | null} [cursor]
 */
function writeFields(handle, cursor) {
  if (!HANDLE.test(handle))
    throw failure('rejected', 'the handle is malformed, so it was not sent');
  const after = cursor ? `.after(${readCursor(cursor)})` : '';
  const media = `media.limit(${POSTS_PER_PAGE})${after}{${POST_FIELDS}}`;
  return `business_discovery.username(${handle}){id,username,media_count,${media}}`;
}

/**
 * The token travels in the URL, so a server or a proxy may echo it in an encoded form.
 * @param {string} token
 * @returns {(text: string) => string}
 */
function createScrubber(token) {
  const asSent = new URLSearchParams({ token }).toString().slice('token='.length);
  const spellings = [asSent, encodeURIComponent(token), token].filter(Boolean);
  return (text) => spellings.reduce((rest, spelling) => rest.replaceAll(spelling, '[token]'), text);
}
