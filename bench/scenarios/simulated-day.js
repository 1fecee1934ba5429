import { startMock } from '../../mock-youtube/server.js';
import { loadConfig } from '../../src/app/config.js';
import { chunksOf } from '../../src/platform/lists.js';
import { DAY, HOUR, MINUTE } from '../../src/platform/time.js';
import { meterAt } from '../../src/networks/youtube/quota.js';
import { planFor } from '../../src/tracking/schedule.js';
import { loadTracking } from '../../src/tracking/tracker-queries.js';
import { MEASURED_WITHIN, milestonesOf, viewsAt } from '../../src/videos/milestones.js';
import { loadNeighbours } from '../../src/videos/reading-queries.js';
import { bookChannels, waitsFor } from '../harness/awaited-channels.js';
import { videoIds } from '../harness/campaign.js';
import { figure } from '../harness/figures.js';
import { pinSelf } from '../harness/machine.js';
import { startOnClock } from '../harness/on-clock.js';
import { table } from '../harness/report.js';
import { newSqlitePath, seedDatabase } from '../harness/seed.js';
import { figureTarget } from '../harness/targets.js';

/** @import { Queries } from '../../src/platform/db/database.js' */
/** @import { Scenario } from '../harness/report.js' */

/** Under two days old, under 30 days, and older. */
const TIERS = [
  { share: 0.02, from: 0, to: 2 * DAY },
  { share: 0.2, from: 2 * DAY, to: 30 * DAY },
  { share: 0.78, from: 31 * DAY, to: 365 * DAY },
];

/**
 * Publication times, spread evenly over each tier's ages.
 * @param {number} size
 * @param {number} start
 */
const fleetOf = (size, start) =>
  new Map(
    TIERS.flatMap(({ share, from, to }, tier) =>
      videoIds('abc'[tier], 0, Math.round(size * share)).map((id, index, { length }) => {
        const age = from + ((index + 0.5) / length) * (to - from);
        return /** @type {const} */ ([id, start - Math.ceil(age / 1000) * 1000]);
      }),
    ),
  );

/**
 * Asks the product's planner, so this is worked out rather than simulated.
 * @param {import('../../src/networks/network.js').Limits} limits
 * @param {number} now
 */
function largestDailyFleet(limits, now) {
  const meter = meterAt(undefined, now);
  for (let size = 1000; ; size += 1000) {
    const counts = TIERS.map(({ share }) => Math.round(size * share));
    const { intervals } = planFor({ counts, meter, upstream: {} }, limits, now);
    if (Math.max(...intervals) > DAY) return size - 1000;
  }
}

/** @param {Queries} db */
async function bytesUsed(db) {
  const [{ bytes }] = await db.all(
    'SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size',
  );
  return bytes;
}

/** @type {(db: Queries, fleet: Map<string, number>, start: number, end: number) => Promise<{ passed: number, measured: number }>} */
async function countMilestones(db, fleet, start, end) {
  const moments = [...fleet].flatMap(([videoId, publishedAt]) =>
    milestonesOf(publishedAt)
      .filter((moment) => moment > start && moment < end - MEASURED_WITHIN)
      .map((moment) => ({ videoId, moment })),
  );
  const figures = (await loadNeighbours(db, moments)).map((neighbours, index) =>
    viewsAt(moments[index].moment, neighbours, { goneAt: null, purgedFrom: null }, end),
  );
  return {
    passed: moments.length,
    measured: figures.filter(({ basis }) => basis === 'measured').length,
  };
}

/**
 * One whole quota day, from midnight Pacific.
 * @param {Parameters<Scenario['run']>[0]} context
 * @param {number} channels from which videos are awaited
 */
async function liveThroughDay({ scope, sized, progress }, channels) {
  const start = meterAt(undefined, Date.now()).resetsAt;
  const end = meterAt(undefined, start).resetsAt;
  let clock = start - HOUR;
  const now = () => clock;

  const fleet = fleetOf(sized(100_000), start);
  const ids = [...fleet.keys()];
  const mock = await startMock({ now, dailyQuota: Infinity });
  scope.defer(mock.close);
  for (const [id, publishedAt] of fleet) mock.control.setVideo(id, { publishedAt });
  const config = loadConfig({
    PORT: '0',
    DATABASE_URL: newSqlitePath(scope),
    YOUTUBE_URI: mock.uri,
    DAILY_QUOTA: String(sized(10_000)),
  });

  progress('seeding');
  await seedDatabase(config.databaseUrl, {
    collections: chunksOf(ids, 50).map((videos, index) => ({ id: `c${index}`, videos })),
    publishedAt: (id) => fleet.get(id),
    readAt: (id) => [
      Math.max(Number(fleet.get(id)), clock - (Number(id.slice(1, -1)) % 240) * MINUTE),
    ],
  });
  const service = await startOnClock(scope, config, now);
  const { db, editor } = service.services;

  // The deals are booked on the eve, so that the day itself has no handles to look up, and their
  // daily listing falls in its last hour, when the quota is shortest.
  const uploads = await bookChannels(editor, mock.control, { channels, start, end });
  await service.tracker.catchUp();
  const eve = mock.control.calls();

  const bytesBefore = await bytesUsed(db);
  for (clock = start; clock < end; clock += MINUTE) {
    await service.tracker.catchUp();
    if ((clock - start) % (3 * HOUR) === 0) progress(`hour ${(clock - start) / HOUR}`);
  }

  const all = mock.control.calls();
  const made = (/** @type {Exclude<keyof typeof all, 'recent'>} */ name) => all[name] - eve[name];
  const [{ fewest }] = await db.all(
    "SELECT MIN((SELECT COUNT(*) FROM readings r WHERE r.video_id = v.id AND r.at >= ?)) AS fewest FROM videos v WHERE v.id < 'd'",
    start,
  );
  const { passed, measured } = await countMilestones(db, fleet, start, end);
  const listing = made('channels') + made('playlistItems');
  // The mock cannot tell the calls for uploads' formats from readings.
  const { meter } = await loadTracking(db, end - 1);
  const watching = meter.videos.spent.watch ?? 0;
  return {
    size: ids.length,
    limits: config.limits,
    videos: made('videos'),
    batch: made('batchGetStats'),
    listing,
    watching,
    booking: eve.channels + eve.playlistItems,
    fuller: Math.max(made('videos') + listing, made('batchGetStats')),
    perCall: made('ids') / (made('videos') + made('batchGetStats')),
    readings: made('ids') / ids.length,
    bytes: ((await bytesUsed(db)) - bytesBefore) / ids.length,
    fewest,
    passed,
    measured: (100 * measured) / passed,
    waits: await waitsFor(db, uploads),
  };
}

/** @type {Scenario} */
export const simulatedDay = {
  title: 'A simulated day of tracking',
  async run(context) {
    pinSelf('all');
    context.scope.defer(() => pinSelf('load'));
    const channels = context.sized(1000);
    const days = [await liveThroughDay(context, 0), await liveThroughDay(context, channels)];
    const [alone, beside] = days;
    /** @type {(label: string, name: Exclude<keyof typeof alone, 'limits' | 'waits'>) => (string | number)[]} */
    const row = (label, name) => [label, ...days.map((day) => day[name])];
    const { waits } = beside;
    const inTime = waits.filter((wait) => wait <= 30 * MINUTE).length;
    return {
      method: `${figure(alone.size)} videos (2% under two days old, 20% more under 30 days), the clock moved a minute at a time. The second day adds ${figure(channels)} deals that await videos from as many handles, and as many uploads at scattered times`,
      blocks: [
        table(
          ['', 'alone', 'with channels'],
          [
            row('calls of `videos.list`', 'videos'),
            row('calls of `batchGetStats`', 'batch'),
            row('calls of `channels` and `playlistItems`', 'listing'),
            row('the same on the eve, to book the deals', 'booking'),
            row('calls for watching, with those of `videos.list` for formats', 'watching'),
            row('readings a video, on average', 'readings'),
            row('milestones that passed', 'passed'),
            row('of which `measured`, %', 'measured'),
            row('growth of the database before thinning, bytes a video and day', 'bytes'),
            ['longest wait for an upload, minutes', '', Math.max(...waits) / MINUTE],
            [
              'largest such fleet for which the planner keeps a daily reading',
              largestDailyFleet(alone.limits, meterAt(undefined, Date.now()).resetsAt),
              '',
            ],
          ],
        ),
      ],
      targets: [
        figureTarget(
          'A day of tracking: calls in the fuller bucket',
          [Math.max(alone.fuller, beside.fuller)],
          { most: alone.limits.dailyQuota },
        ),
        figureTarget('Ids in a call, on average', [alone.perCall], { least: 48 }),
        figureTarget('Readings of the least-read video', [Math.min(alone.fewest, beside.fewest)], {
          least: 2,
        }),
        figureTarget('Milestones that are `measured`', [alone.measured], { least: 99, unit: '%' }),
        figureTarget(
          'The same with channels watched ÷ without',
          [beside.measured / alone.measured],
          { least: 1 },
        ),
        figureTarget('Uploads found within 30 minutes', [(100 * inTime) / waits.length], {
          least: 99,
          unit: '%',
        }),
        figureTarget('Calls to watch their channels for a day', [beside.watching], {
          most: 4 * channels,
        }),
      ],
    };
  },
};
