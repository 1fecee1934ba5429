import { connect } from '../connection.js';
import { readChannels, readUploads } from './channel-replies.js';
import { failure } from './errors.js';
import { concernsChannel, readRefusal } from './refusal.js';
import { IDS_PER_CALL, readReply } from './reply.js';

/** @import { ConnectionLimits } from '../connection.js' */
/** @import { Answer, ChannelFilter, Method } from '../network.js' */

const STATISTICS = 'statistics(viewCount,likeCount,commentCount)';
const DETAILS =
  'snippet(title,description,channelId,channelTitle,publishedAt,liveBroadcastContent),' +
  'status(privacyStatus),liveStreamingDetails(actualStartTime),' +
  'contentDetails(duration,regionRestriction),player(embedWidth,embedHeight),' +
  'paidProductPlacementDetails(hasPaidProductPlacement)';

const QUERIES = {
  channels:
    '/channels?part=snippet,statistics,contentDetails&maxResults=50' +
    '&fields=kind,items(id,snippet(title,customUrl),statistics(videoCount),contentDetails(relatedPlaylists(uploads)))',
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
 * @param {{ uri: string, key?: string } & ConnectionLimits} options `uri` is `http(s)://host/youtube/v3`
 */
export function createYouTubeClient({ uri, key, ...limits }) {
  const headers = {
    // Google compresses only for a user agent that contains the word.
    'user-agent': 'influencer-stats (gzip)',
    ...(key && { 'x-goog-api-key': key }),
  };
  const scrub = (/** @type {string} */ text) => (key ? text.replaceAll(key, '[key]') : text);
  const connection = connect(uri, { ...limits, failure, scrub });

  /**
   * @template Result
   * @param {string} query
   * @param {(body: string) => Result} read
   * @param {{ onDate?: (date: number | null) => void, absent?: Result }} more `absent` is the result of
   *   a refusal that concerns only the channel asked for
   */
  async function call(query, read, { onDate, absent }) {
    if (key && /[^ -~]/.test(key))
      throw failure('key_invalid', 'it holds a line break or another odd character');
    const { status, date, body } = await connection.get(query, headers);
    onDate?.(date);
    if (status === 200) return read(body);
    if (absent && concernsChannel(body)) return absent;
    throw readRefusal(status, body, scrub);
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
      if (ids.length === 0 && !connection.isClosed()) return new Map();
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
    askTime: async () => (await connection.get('/videos?part=id')).date,

    close: connection.close,
  };
}
