// Where each network's figures come from.
import { OperatorError } from '../platform/problems.js';

/** @import { Source } from '../networks/source.js' */
/** @import { Read } from './setting-values.js' */

const GOOGLE = 'https://youtube.googleapis.com/youtube/v3';
const META = 'https://graph.facebook.com/v27.0';

/** @param {Read} read */
export function youtubeOf(read) {
  const key = read.secret('YOUTUBE_API_KEY');
  const url = read.url('YOUTUBE_URI');
  if (url && (url.search || url.username)) {
    throw new OperatorError(
      'YOUTUBE_URI must have no query and no login. The key belongs in YOUTUBE_API_KEY.',
    );
  }
  const uri = url ? url.origin + url.pathname.replace(/(\/videos)?\/*$/, '') : key && GOOGLE;
  const google = uri !== null && /^(youtube|www)\.googleapis\.com$/.test(new URL(uri).hostname);
  if (google && !key)
    throw new OperatorError('YOUTUBE_URI is Google’s, which needs YOUTUBE_API_KEY.');
  /** @type {Source} */
  const source = uri === null ? 'mock' : google ? 'youtube' : 'custom';
  return { source, youtubeUri: uri, youtubeKey: key ?? 'none' };
}

/**
 * Simulated figures never stand beside real ones, since a page names one source for all.
 * @param {Read} read
 * @param {Source} source of YouTube's figures
 * @returns {{ uri: string, token: string, accountId: string } | null}
 */
export function instagramOf(read, source) {
  const token = read.secret('INSTAGRAM_TOKEN');
  const accountId = read.text('INSTAGRAM_ACCOUNT_ID');
  const url = read.url('INSTAGRAM_URI');
  if (!token && !accountId && !url) return null;
  if (!token || !accountId)
    throw new OperatorError(
      'Reading Instagram needs both INSTAGRAM_TOKEN and INSTAGRAM_ACCOUNT_ID.',
    );
  if (!/^\d{1,30}$/.test(accountId))
    throw new OperatorError(
      'INSTAGRAM_ACCOUNT_ID must be the number of your own professional account, not its handle.',
    );
  if (url && (url.search || url.username))
    throw new OperatorError(
      'INSTAGRAM_URI must have no query and no login. The token belongs in INSTAGRAM_TOKEN.',
    );
  const uri = url ? url.origin + url.pathname.replace(/\/*$/, '') : META;
  const isMeta = new URL(uri).hostname === new URL(META).hostname;
  if (isMeta && source === 'mock')
    throw new OperatorError(
      'INSTAGRAM_TOKEN is set, but YouTube would be simulated, and real figures are never mixed with simulated ones. Set YOUTUBE_API_KEY too.',
    );
  if (!isMeta && source === 'youtube')
    throw new OperatorError(
      'INSTAGRAM_URI is not Meta’s, but YouTube is Google’s, and figures from another server are never mixed with real ones. Unset INSTAGRAM_URI, or set YOUTUBE_URI too.',
    );
  return { uri, token, accountId };
}
