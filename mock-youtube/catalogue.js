/**
 * What the control routes can change about a video. Times are in milliseconds.
 * @typedef {object} Overrides
 * @property {'public' | 'unlisted' | 'private' | 'deleted' | 'upcoming'} [state]
 * @property {string} [title]
 * @property {string} [description]
 * @property {string} [channelId]
 * @property {string} [channelTitle]
 * @property {number} [publishedAt]
 * @property {number} [actualStartTime]
 * @property {number} [seconds] its duration
 * @property {keyof typeof ASPECTS} [shape]
 * @property {boolean} [live] whether it is a stream that is on air, and so has no duration yet
 * @property {{ from: number, to: number, views: number }} [glitch] a wrong count of views, shown for a while
 * @property {number} [views]
 * @property {number} [likes]
 * @property {number} [comments]
 * @property {number} [finalViews]
 * @property {boolean} [hideViews]
 * @property {boolean} [hideLikes]
 * @property {boolean} [commentsOff]
 * @property {boolean} [noStatistics]
 * @property {boolean} [hiddenAsZero]
 * @property {boolean} [membersOnly]
 * @property {boolean} [paidPromotion]
 * @property {{ allowed: string[] } | { blocked: string[] }} [regionRestriction]
 */

/**
 * @typedef {object} Channel
 * @property {string} id
 * @property {string} title
 * @property {string} [handle] with its `@`
 * @property {string} [username]
 * @property {number} [videoCount] shown in place of the true count
 * @property {boolean} [hidden]
 */

/** @typedef {ReturnType<typeof describeVideo>} Video */

export const VIDEO_ID = /^[\w-]{11}$/;
export const CHANNEL_ID = /^UC[\w-]{22}$/;

/** Each shape's width for a height of 1. YouTube does not know that of every video. */
export const ASPECTS = { wide: 16 / 9, square: 1, upright: 9 / 16, unknown: null };

const DAY = 86_400_000;
const FIRST_PUBLICATION = Date.UTC(2025, 9, 1);
const CHANNELS = 300;

const MAKERS = ['Imaginary', 'Pretend', 'Fictional', 'Invented', 'Make-Believe', 'Simulated'];
const TOPICS = ['Kitchen', 'Garage', 'Garden', 'Arcade', 'Studio', 'Workshop', 'Travels', 'Lab'];
const FORMATS = ['Unboxing', 'A week with', 'Reviewing', 'Repairing', 'Ten uses for'];
const THINGS = ['cloud whisk', 'moon kettle', 'pocket volcano', 'square wheel', 'echo jar'];

/**
 * FNV-1a. Everything about a video follows from this, so nothing is stored for it.
 * @param {string} text
 */
export function hash(text) {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value >>> 0;
}

/**
 * The nth of a seed's independent numbers in [0, 1).
 * @param {number} seed
 * @param {number} n
 */
export function draw(seed, n) {
  let value = seed + Math.imul(n, 0x9e3779b9);
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return ((value ^ (value >>> 16)) >>> 0) / 2 ** 32;
}

const channels = Array.from({ length: CHANNELS }, (_, n) => ({
  id: `UCmock${String(n + 1).padStart(18, '0')}`,
  title: `${MAKERS[n % MAKERS.length]} ${TOPICS[Math.floor(n / MAKERS.length) % TOPICS.length]} ${n + 1}`,
  typicalViews: 10 ** (4.3 + 2 * draw(n, 1)),
}));

/** @type {ReadonlyMap<string, Channel>} */
export const CATALOGUE_CHANNELS = new Map(
  channels.map(({ id, title }, n) => [id, { id, title, handle: `@mock${n + 1}` }]),
);

/**
 * @param {string} id
 * @param {Overrides} [overrides]
 */
export function describeVideo(id, overrides) {
  const seed = hash(id);
  const below = (/** @type {number} */ limit, /** @type {number} */ n) =>
    Math.floor(draw(seed, n) * limit);
  const channel = channels[below(CHANNELS, 1)];
  return {
    id,
    state: 'public',
    title: `${FORMATS[below(FORMATS.length, 2)]} the ${THINGS[below(THINGS.length, 3)]} (mock ${id})`,
    description: 'A simulated video. None of its figures are real.',
    channelId: channel.id,
    channelTitle: channel.title,
    publishedAt: FIRST_PUBLICATION + below((365 * DAY) / 1000, 4) * 1000,
    seconds: 60 + below(1500, 5),
    shape: /** @type {keyof typeof ASPECTS} */ ('wide'),
    finalViews: Math.round(channel.typicalViews * 3 ** (2 * draw(seed, 6) - 1)),
    burstDays: 1 + 3 * draw(seed, 7),
    likeRate: 0.015 + 0.04 * draw(seed, 8),
    commentRate: 0.0005 + 0.004 * draw(seed, 9),
    ...overrides,
  };
}

/**
 * @param {Video} video
 * @param {number} now
 */
export function isUpcoming(video, now) {
  return video.state === 'upcoming' || (video.actualStartTime ?? -Infinity) > now;
}

/**
 * The true counts, hidden or not.
 * @param {Video} video
 * @param {number} now
 */
export function countsOf(video, now) {
  const start = video.actualStartTime ?? video.publishedAt;
  return countsOnCurve(video, isUpcoming(video, now) ? 0 : now - start);
}

/**
 * A burst in the first days, and a tail that lasts for years. A count that is given stays as it is.
 * @param {{ finalViews: number, burstDays: number, likeRate: number, commentRate: number,
 *   views?: number, likes?: number, comments?: number }} curve
 * @param {number} ageMs
 */
export function countsOnCurve(curve, ageMs) {
  const days = Math.max(0, ageMs) / DAY;
  const share = (0.8 * days) / (days + curve.burstDays) + (0.2 * days) / (days + 180);
  const views = curve.views ?? Math.floor(curve.finalViews * share);
  return {
    views,
    likes: curve.likes ?? Math.floor(views * curve.likeRate),
    comments: curve.comments ?? Math.floor(views * curve.commentRate),
  };
}

/**
 * The counts that the API gives, which are the true ones except during a glitch.
 * @param {Video} video
 * @param {number} now
 */
export function shownCountsOf(video, now) {
  const { glitch } = video;
  const counts = countsOf(video, now);
  return glitch && glitch.from <= now && now < glitch.to
    ? { ...counts, views: glitch.views }
    : counts;
}
