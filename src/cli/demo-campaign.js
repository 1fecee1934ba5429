import { bundleOn } from './demo-bundle.js';

/** @import { Terms } from '../deals/terms.js' */

/**
 * Days count from the start of the simulation. `reach` is the views that a video tends toward.
 * @typedef {object} Story
 * @property {string} title
 * @property {number} day
 * @property {number} reach
 * @property {boolean} [hideLikes]
 * @property {string} [description]
 * @property {boolean} [paidPromotion]
 * @property {{ day: number, changes: { state?: 'deleted', description?: string } }} [later]
 */

export const DEMO_DAYS = 31;
export const DEMO_CLIENT = 'Moon Kettle Co.';

/** @type {Terms['instalments']} */
const HALVES = [
  { on: 'booking', percent: 50, netDays: 30 },
  { on: 'publication', percent: 50, netDays: 15 },
];

/**
 * Everything here is invented.
 * @type {{ terms: Omit<Terms, 'videos'>, videos: Story[] }[]}
 */
const DEALS = [
  {
    terms: {
      id: 'ada',
      creator: 'Ada Example',
      fee: 6000,
      guaranteedViews: 300_000,
      codes: ['ADA10'],
    },
    videos: [
      { title: 'I boiled water on the Moon Kettle for a week', day: 0, reach: 520_000 },
      { title: 'Moon Kettle: your questions answered', day: 17, reach: 190_000 },
    ],
  },
  {
    terms: {
      id: 'bo',
      creator: 'Bo Sample',
      fee: 3500,
      guaranteedViews: 200_000,
      windowDays: 14,
      estimatedViews: 240_000,
      codes: ['BO10'],
    },
    videos: [{ title: 'Five teas, one impossible kettle', day: 2, reach: 205_000 }],
  },
  {
    terms: {
      id: 'cy',
      creator: 'Cy Placeholder',
      fee: 1500,
      cpm: 12,
      cap: 9000,
      guaranteedViews: 150_000,
      windowDays: 21,
    },
    videos: [{ title: 'Camping with only pretend gadgets', day: 6, reach: 610_000 }],
  },
  {
    terms: { id: 'di', creator: 'Di Madeup', cpm: 18, cap: 5000 },
    videos: [
      { title: 'My imaginary morning routine', day: 9, reach: 150_000, hideLikes: true },
      {
        title: 'Kitchen tour, kettle included',
        day: 12,
        reach: 88_000,
        later: { day: 22, changes: { state: 'deleted' } },
      },
    ],
  },
  {
    terms: {
      id: 'ed',
      creator: 'Ed Fictional',
      fee: 5200,
      guaranteedViews: 400_000,
      instalments: HALVES,
    },
    videos: [
      { title: 'Taking the Moon Kettle apart', day: 21, reach: 330_000 },
      { title: 'Putting it back together', day: 27, reach: 170_000 },
    ],
  },
  {
    terms: {
      id: 'flo',
      creator: 'Flo Invented',
      fee: 2400,
      guaranteedViews: 120_000,
      instalments: HALVES,
    },
    videos: [],
  },
  {
    terms: {
      id: 'gus',
      creator: 'Gus Pretend',
      fee: 4000,
      guaranteedViews: 200_000,
      channel: '@gus-pretend',
      mustContain: ['https://kettle.example/gus'],
      paidPromotion: true,
    },
    videos: [
      {
        title: 'A kettle for a houseboat',
        day: 19,
        reach: 95_000,
        description: 'Get yours at https://kettle.example/gus',
        paidPromotion: true,
      },
    ],
  },
  {
    terms: {
      id: 'hal',
      creator: 'Hal Notreal',
      fee: 1800,
      channel: '@hal-notreal',
      mustContain: ['https://kettle.example/hal', 'HAL15'],
      codes: ['HAL15'],
      commission: { percent: 12 },
      cap: 3500,
    },
    videos: [
      {
        title: 'Noodles in ninety seconds',
        day: 23,
        reach: 120_000,
        description: 'The kettle: https://kettle.example/hal\nHAL15 takes 15% off.',
        later: { day: 29, changes: { description: 'HAL15 takes 15% off.' } },
      },
    ],
  },
  {
    terms: {
      id: 'jo',
      creator: 'Jo Imaginary',
      fee: 2700,
      guaranteedViews: 60_000,
      estimatedViews: 135_000,
      proposed: true,
    },
    videos: [],
  },
];

const deals = DEALS.map(({ terms, videos }) => {
  const channelId = `UCdemo${terms.id}`.padEnd(24, '0');
  return {
    terms,
    channelId,
    videos: videos.map((story, index) => ({
      ...story,
      id: `demo-${terms.id}-${index + 1}`.padEnd(10, '0') + 'A',
      channelId,
    })),
  };
});

export const demoChannels = deals.map(({ terms, channelId }) => ({
  id: channelId,
  title: terms.creator,
  handle: terms.channel ?? null,
}));

export const demoVideos = deals.flatMap((deal) => deal.videos);

/**
 * The campaign as its manager would have entered it by that day. The service finds the videos of
 * deals that have a channel.
 * @param {number} start
 * @param {number} day
 */
export function demoCampaignOn(start, day) {
  return {
    name: 'Moon Kettle launch',
    currency: 'USD',
    client: DEMO_CLIENT,
    budget: 50_000,
    markup: 20,
    deals: [
      ...deals.map(({ terms, videos }) => ({
        ...terms,
        videos: videos
          .filter((video) => video.day <= day && !terms.channel)
          .map((video) => video.id),
        ...(videos.length > 1 && { expectedVideos: videos.length }),
      })),
      bundleOn(start, day),
    ],
  };
}
