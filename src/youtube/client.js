import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { readChannels, readUploads } from './channel-replies.js';
import { openDispatcher } from './dispatcher.js';
import { UpstreamError } from './errors.js';
import { concernsChannel, readRefusal } from './refusal.js';
import { IDS_PER_CALL, readReply } from './reply.js';

/** @import { ChannelFilter } from './channel-replies.js' */
/** @import { ProxySettings } from './dispatcher.js' */
/** @import { Answer, Method } from './reply.js' */

const inflate = promisify(gunzip);

const STATISTICS = 'statistics(viewCount,likeCount,commentCount)';
const DETAILS =
  'snippet(title,description,channelId,channelTitle,publishedAt,liveBroadcastContent),' +
  'status(privacyStatus),liveStreamingDetails(actualStartTime),' +
  'contentDetails(duration,regionRestriction),player(embedWidth,embedHeight),' +
  'paidProductPlacementDetails(hasPaidProductPlacement)';

const QUERIES = {
  channels:
    '/channels?part=snippet,statistics,contentDetails&maxResults=50' +
    '&fields=kind,items(id,snippet(title),statistics(videoCount),contentDetails(relatedPlaylists(uploads)))',
  playlistItems:
    '/playlistItems?part=snippet,contentDetails&maxResults=50&fields=kind,nextPageToken,' +
    'items(id,snippet(title,description,publishedAt,videoOwnerChannelId),contentDetails(videoId,videoPublishedAt))',
  // The player's size tells a video's shape, and is given only if a bound is asked for.
  videos:
    '/videos?part=snippet,statistics,status,liveStreamingDetails,contentDetails,player,paidProductPlacementDetails' +
    `&maxHeight=720&fields=kind,items(id,${STATISTICS},${DETAILS})`,
  batchGetStats: `/videos:batchGetStats?part=id,statistics&fields=kind,items(id,${STATISTICS})`,
};

/** @typedef {ReturnType<typeof createYouTubeClient>} YouTubeClient */

/**
 * A client that makes exactly one attempt per call: each attempt costs quota, so retrying is
 * left to whoever books it.
 * @param {object} options
 * @param {string} options.uri `http(s)://host/youtube/v3`
 * @param {string} [options.key]
 * @param {ProxySettings} [options.proxy]
 * @param {number} [options.deadlineMs] for the whole call, from queueing to the last byte
 * @param {number} [options.maxBytes] of a reply, both as sent and inflated
 * @param {number} [options.connections]
 */
export function createYouTubeClient({
  uri,
  key,
  proxy = {},
  deadlineMs = 10_000,
  maxBytes = 2 * 1024 * 1024,
  connections = 24,
}) {
  const target = new URL(uri);
  const basePath = target.pathname.replace(/\/+$/, '');
  const dispatcher = openDispatcher(target, { proxy, connections, deadlineMs });
  const headers = {
    accept: 'application/json',
    'accept-encoding': 'gzip',
    // Google compresses only for a user agent that contains the word.
    'user-agent': 'influencer-stats (gzip)',
    ...(key && { 'x-goog-api-key': key }),
  };
  const scrub = (/** @type {string} */ text) => (key ? text.replaceAll(key, '[key]') : text);
  const closedError = () => new UpstreamError('network', 'the client was closed');

  /** @type {Set<AbortController>} */
  const inFlight = new Set();
  let closed = false;

  /**
   * @template Result
   * @param {string} query
   * @param {(body: string) => Result} read
   * @param {{ onDate?: (date: number | null) => void, absent?: Result }} more `absent` is the result of
   *   a refusal that concerns only the channel asked for
   */
  async function call(query, read, { onDate, absent }) {
    if (closed) throw closedError();
    if (key && /[^ -~]/.test(key)) {
      throw new UpstreamError('key_invalid', 'it holds a line break or another odd character');
    }
    return withinDeadline(async (signal) => {
      const path = basePath + query;
      const reply = await dispatcher.request({
        origin: target.origin,
        path,
        method: 'GET',
        headers,
        signal,
      });
      onDate?.(dateOf(reply));
      const body = readBody(reply, maxBytes);
      if (reply.statusCode === 200) return read(await body);
      // The status still says what failed when the body can't be read.
      const refusal = await body.catch(() => '');
      if (absent && concernsChannel(refusal)) return absent;
      throw readRefusal(reply.statusCode, refusal, scrub);
    });
  }

  /**
   * The original is not kept as `cause`: loggers print causes, and it isn't scrubbed.
   * @param {unknown} error
   */
  function explain(error) {
    if (error instanceof UpstreamError) return error;
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    const timedOut = /^UND_ERR_\w+_TIMEOUT$/.test(String(code));
    return new UpstreamError(timedOut ? 'timeout' : 'network', scrub(message || String(code)));
  }

  /** @type {<Result>(work: (signal: AbortSignal) => Promise<Result>) => Promise<Result>} */
  async function withinDeadline(work) {
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => {
      controller.abort(new UpstreamError('timeout', `no whole reply in ${deadlineMs} ms`));
    }, deadlineMs);
    inFlight.add(controller);
    try {
      return await new Promise((resolve, reject) => {
        // undici doesn't reject an aborted request that is still waiting for a connection.
        signal.addEventListener('abort', () => reject(signal.reason));
        work(signal).then(resolve, reject);
      });
    } catch (error) {
      throw explain(error);
    } finally {
      clearTimeout(timer);
      inFlight.delete(controller);
    }
  }

  return {
    /**
     * Resolves to the videos that YouTube showed, or rejects with an UpstreamError.
     * @param {Method} method
     * @param {readonly string[]} ids
     * @param {(date: number | null) => void} [onDate] is told the time on the reply
     * @returns {Promise<Map<string, Answer>>}
     */
    async fetch(method, ids, onDate) {
      if (ids.length > IDS_PER_CALL) {
        throw new RangeError(`A call takes at most ${IDS_PER_CALL} ids, not ${ids.length}`);
      }
      if (ids.length === 0 && !closed) return new Map();
      const query = `${QUERIES[method]}&id=${ids.map(encodeURIComponent).join(',')}`;
      return call(query, (body) => readReply(method, body, ids), { onDate });
    },

    /**
     * The channels that exist, of those asked for.
     * @param {ChannelFilter} filter
     */
    channels: (filter) =>
      call(`${QUERIES.channels}&${new URLSearchParams(filter)}`, readChannels, { absent: [] }),

    /**
     * Up to 50 of a channel's uploads, in no promised order.
     * @param {string} playlistId
     * @param {string | null} [pageToken]
     */
    uploads(playlistId, pageToken) {
      const page = new URLSearchParams({ playlistId, ...(pageToken && { pageToken }) });
      return call(`${QUERIES.playlistItems}&${page}`, readUploads, {
        absent: { uploads: [], next: null },
      });
    },

    /** The upstream's time. The call has no key, so it costs no quota, and its refusal is dated. */
    askTime: () =>
      withinDeadline(async (signal) => {
        const path = `${basePath}/videos?part=id`;
        const reply = await dispatcher.request({
          origin: target.origin,
          path,
          method: 'GET',
          signal,
        });
        await reply.body.dump();
        return dateOf(reply);
      }),

    /** Rejects the calls in flight and drops the connections. */
    async close() {
      if (closed) return;
      closed = true;
      for (const controller of inFlight) controller.abort(closedError());
      await dispatcher.destroy();
    },
  };
}

/**
 * @param {import('undici').Dispatcher.ResponseData} reply
 * @param {number} maxBytes
 */
async function readBody({ headers, body }, maxBytes) {
  const tooLarge = () => new UpstreamError('bad_reply', `it is larger than ${maxBytes} bytes`);
  const chunks = [];
  let size = 0;
  // Leaving the loop early destroys the body, which frees its place in the pool.
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks, size);
  if (!/gzip/i.test(String(headers['content-encoding']))) return bytes.toString();
  try {
    return (await inflate(bytes, { maxOutputLength: maxBytes })).toString();
  } catch (error) {
    throw error instanceof RangeError
      ? tooLarge()
      : new UpstreamError('bad_reply', 'its gzip data is broken');
  }
}

/** @param {import('undici').Dispatcher.ResponseData} reply */
const dateOf = ({ headers }) => Date.parse(String(headers.date)) || null;
