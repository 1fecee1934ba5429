import { namesTag } from '../platform/http/etag.js';

/** @import { Access } from '../access/access.js' */
/** @import { Replies } from '../platform/http/fast-lane.js' */
/** @import { Prepared } from '../platform/http/wire.js' */
/** @import { StatsReply } from './reply-cache.js' */
/** @import { StatsService } from './stats-service.js' */

const BEFORE_ID = '/collections/';
const AFTER_ID = '/stats';

/** @type {(reply: StatsReply, status: 200 | 304, hit: boolean) => Prepared} */
function prepare({ body, etag }, status, hit) {
  /** @type {Record<string, string>} */
  const headers = {
    etag,
    'cache-control': 'no-cache',
    'cache-status': hit ? 'influencer-stats; hit' : 'influencer-stats; fwd=miss',
  };
  if (status === 200) {
    headers['content-type'] = 'application/json; charset=utf-8';
    headers['content-length'] = String(Buffer.byteLength(body));
  }
  return {
    status,
    headers,
    body: status === 200 ? body : '',
    once: !hit,
    wire: undefined,
    wireAt: 0,
  };
}

/** @type {(reply: StatsReply, ifNoneMatch: string | undefined) => 200 | 304} */
const statusFor = (reply, ifNoneMatch) =>
  ifNoneMatch !== undefined && namesTag(ifNoneMatch, reply.etag) ? 304 : 200;

/**
 * @param {StatsReply} reply
 * @param {string | undefined} ifNoneMatch
 * @returns {Prepared}
 */
export function asMiss(reply, ifNoneMatch) {
  return prepare(reply, statusFor(reply, ifNoneMatch), false);
}

/**
 * @param {StatsReply} reply
 * @param {string | undefined} ifNoneMatch
 * @returns {Prepared}
 */
export function asHit(reply, ifNoneMatch) {
  const kept = /** @type {{ full?: Prepared, unchanged?: Prepared }} */ (
    reply.prepared ??= { full: undefined, unchanged: undefined }
  );
  return statusFor(reply, ifNoneMatch) === 200
    ? (kept.full ??= prepare(reply, 200, true))
    : (kept.unchanged ??= prepare(reply, 304, true));
}

/**
 * What the fast lane asks of each GET: the same access check and the same replies as the route.
 * Whatever is unusual, such as a repeated header, is left to the route.
 * @param {Access} access
 * @param {StatsService} stats
 * @returns {Replies['answer']}
 */
export function laneAnswers(access, stats) {
  return (url, headers) => {
    if (!url.endsWith(AFTER_ID) || !url.startsWith(BEFORE_ID)) return undefined;

    let host, authorization, ifNoneMatch;
    let forwarded = false;
    for (let index = 0; index < headers.length; index += 2) {
      const name = headers[index];
      const value = headers[index + 1];
      // Only the lengths of the names below are worth a comparison.
      const { length } = name;
      if (length !== 4 && length !== 9 && length !== 13 && length !== 15) continue;
      const known = name === 'Host' ? 'host' : name.toLowerCase();
      if (known === 'host') {
        if (host !== undefined) return undefined;
        host = value;
      } else if (known === 'authorization') {
        if (authorization !== undefined) return undefined;
        authorization = value;
      } else if (known === 'if-none-match') {
        if (ifNoneMatch !== undefined) return undefined;
        ifNoneMatch = value;
      } else if (known === 'forwarded' || known === 'x-forwarded-for') forwarded = true;
    }
    if (access.callerAtOnce(host, authorization, forwarded) === undefined) return undefined;

    // Only valid ids are ever stored, and they need no decoding.
    const id = url.slice(BEFORE_ID.length, -AFTER_ID.length);
    const cached = stats.cached(id);
    if (cached) return asHit(cached, ifNoneMatch);
    const loaded = stats.loadAtOnce(id);
    return loaded && asMiss(loaded, ifNoneMatch);
  };
}
