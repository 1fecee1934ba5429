// The demo's deal on three networks. Everything here is invented.
import { DAY, iso } from '../platform/time.js';

/** @import { Terms } from '../deals/terms.js' */

const CAPTION = 'Tea on the night train. IVY20 takes 20% off the Moon Kettle. #ad';

/** Days count from the start of the simulation. */
const DAYS = { video: 4, reel: 5, tiktok: 7, story: 8 };
const WINDOW_DAYS = 21;

/** The TikTok's views on the days that its manager looked. The last is just after its deadline. */
const TIKTOK_VIEWS = new Map([
  [9, 61_400],
  [14, 118_200],
  [21, 139_900],
  [28.5, 148_300],
]);

export const bundleChannel = {
  id: 'UCdemoivy'.padEnd(24, '0'),
  title: 'Ivy Imagined',
  handle: '@ivy-imagined',
};

/** @param {number} start */
export function bundlePosts(start) {
  const seconds = (start + DAYS.tiktok * DAY) / 1000;
  return {
    video: {
      id: 'demo-ivy-1A',
      title: 'Tea on the night train',
      description: CAPTION,
      finalViews: 240_000,
      publishedAt: start + DAYS.video * DAY,
    },
    reel: { caption: CAPTION, finalViews: 130_000, publishedAt: start + DAYS.reel * DAY },
    tiktok: `tiktok:${(BigInt(seconds) << 32n) + 1n}`,
  };
}

export const BUNDLE_HANDLE = 'ivy.imagined';

/**
 * The service finds its video and its Reel. The TikTok and the Story are entered by hand.
 * @param {number} start
 * @param {number} day
 * @returns {Terms}
 */
export function bundleOn(start, day) {
  const deliveredAt = day >= DAYS.story ? iso(start + DAYS.story * DAY) : undefined;
  return {
    id: 'ivy',
    creator: bundleChannel.title,
    videos: day >= DAYS.tiktok ? [bundlePosts(start).tiktok] : [],
    fee: 6700,
    guaranteedViews: 350_000,
    windowDays: WINDOW_DAYS,
    channel: bundleChannel.handle,
    instagram: BUNDLE_HANDLE,
    mustContain: ['IVY20'],
    deliverables: [
      { format: 'video', counted: true, share: 58 },
      { format: 'reel', counted: true, share: 22 },
      { format: 'tiktok', counted: true, share: 17 },
      { format: 'other', label: 'Story', deliveredAt, share: 3 },
    ],
  };
}

/** @param {number} day */
export function bundleChangesOn(day) {
  return day === DAYS.tiktok || day === DAYS.story;
}

/**
 * The count that is entered on a day, if any.
 * @param {number} start
 * @param {number} day
 */
export function countEnteredOn(start, day) {
  const views = TIKTOK_VIEWS.get(day);
  if (!views) return null;
  const likes = Math.round(views * 0.071);
  return {
    video: bundlePosts(start).tiktok,
    at: start + day * DAY,
    views,
    likes,
    comments: Math.round(likes / 40),
  };
}
