import { videoUrl } from '../networks/links.js';
import { filterFor } from '../networks/readers.js';
import { OperatorError } from '../platform/problems.js';
import { SECOND, isoOrNull } from '../platform/time.js';
import { channelUrl } from '../networks/youtube/channel-names.js';
import { createYouTubeClient } from '../networks/youtube/client.js';
import { CLOCK_TOLERANCE } from '../platform/clock.js';
import { UPLOADS_SHOWN, attempt, fail, print, printChecks, printCounts } from './check-output.js';

/** @import { Config } from '../app/config.js' */
/** @import { YouTubeClient } from '../networks/youtube/client.js' */

/**
 * @param {YouTubeClient} client
 * @param {string} id
 * @param {string[]} mustContain
 * @returns {Promise<string | null | undefined>} its channel's id
 */
async function checkVideo(client, id, mustContain) {
  /** @type {number | null} */
  let aheadMs = null;
  const absent = 'YouTube shows no such video. It may be private or deleted.';
  const answer = await attempt(
    `videos: compare with ${videoUrl(id)}`,
    client
      .fetch('videos', [id], (date) => (aheadMs = date && Date.now() - date))
      .then((answers) => answers.get(id)),
    absent,
  );
  if (answer) {
    const { details, content } = answer;
    const { description = null, paidPromotion = null } = content ?? {};
    const off = Math.abs(Number(aheadMs));
    print(
      ['Title', details?.title],
      ['Channel', details?.channelTitle],
      ['Status', details?.status],
      ['Format', details?.format],
      ['Published', isoOrNull(details?.publishedAt ?? null)],
      ['Window starts', isoOrNull(details?.startedAt ?? null)],
    );
    printCounts(answer);
    print(
      ['Paid promotion', paidPromotion === null ? null : paidPromotion ? 'labelled' : 'no label'],
      ['Blocked everywhere', details?.blocked ? 'yes' : 'no'],
      ['Description begins', description?.trim().slice(0, 100)],
    );
    printChecks(description, mustContain);
    const clock = off > CLOCK_TOLERANCE ? `is ${Math.round(off / SECOND)} s off` : 'agrees';
    print(['This machine’s clock', aheadMs === null ? null : clock]);
  }
  const counted = await attempt(
    'batchGetStats: the same counts, from the second quota',
    client.fetch('batchGetStats', [id]).then((answers) => answers.get(id)),
    absent,
  );
  if (counted) printCounts(counted);
  return answer?.details?.channelId;
}

/**
 * @param {YouTubeClient} client
 * @param {string} name
 */
async function checkChannel(client, name) {
  const channel = await attempt(
    `channels: compare with ${channelUrl(name)}`,
    client.channels(filterFor(name)).then(([first]) => first),
    'YouTube has no such channel.',
  );
  if (!channel) return;
  print(['Title', channel.title], ['Id', channel.id], ['Public videos', channel.videoCount]);
  if (!channel.uploads) return fail('It names no list of uploads, so it cannot be watched.');
  const page = await attempt(
    `playlistItems: compare with ${channelUrl(channel.id)}/videos`,
    client.uploads(channel.uploads),
    'It gave no list.',
  );
  if (!page) return;
  print(['Uploads listed', page.uploads.length]);
  const newest = page.uploads.toSorted((a, b) => b.publishedAt - a.publishedAt);
  for (const { video, title, publishedAt } of newest.slice(0, UPLOADS_SHOWN))
    print([`${isoOrNull(publishedAt)?.slice(0, 19)}Z`, `${videoUrl(video)}  ${title ?? ''}`]);
}

/** It is asked for when no other video is named. */
export const FIRST_VIDEO = 'jNQXAC9IVRw';

/**
 * Makes one call with the key, and throws an UpstreamError if it fails.
 * @param {Config} config
 */
export async function tryYouTube({ youtubeUri, youtubeKey: key, proxy }) {
  const client = createYouTubeClient({ uri: String(youtubeUri), key, proxy });
  await client.fetch('videos', [FIRST_VIDEO]).finally(client.close);
}

/**
 * @param {Config} config
 * @param {{ video: string, channel?: string, mustContain: string[] }} wanted
 */
export async function checkYouTube(config, { video, channel, mustContain }) {
  const { youtubeUri: uri, youtubeKey: key, source, proxy } = config;
  if (!uri) throw new OperatorError('There is no key to check. Set YOUTUBE_API_KEY.');

  console.log(`Asking ${uri}${source === 'youtube' ? '' : ', which is not YouTube'}`);
  const client = createYouTubeClient({ uri, key, proxy });
  try {
    const own = await checkVideo(client, video, mustContain);
    const name = channel ?? own;
    if (name) await checkChannel(client, name);
    else {
      console.log('\nchannels and playlistItems: not called, as no video named a channel');
      process.exitCode = 1;
    }
  } finally {
    await client.close();
  }
}
