import { startMock as startInstagram } from '../../mock-instagram/server.js';
import { startMock as startYouTube } from '../../mock-youtube/server.js';
import { loadConfig } from '../../src/app/config.js';
import { windowsOfVideos } from '../../src/deals/deal-queries.js';
import { ACCOUNT_NETWORK } from '../../src/networks/readers.js';
import { DAY, HOUR, MINUTE, SECOND, floorTo } from '../../src/platform/time.js';
import { MEASURED_WITHIN } from '../../src/videos/milestones.js';
import { scattered } from '../harness/awaited-channels.js';
import { figure } from '../harness/figures.js';
import { pinSelf } from '../harness/machine.js';
import { startOnClock } from '../harness/on-clock.js';
import { table } from '../harness/report.js';
import { newSqlitePath } from '../harness/seed.js';
import { figureTarget } from '../harness/targets.js';

/** @import { Control } from '../../mock-instagram/control.js' */
/** @import { Bench, Scenario } from '../harness/report.js' */

const WINDOW = 30 * DAY;

/** The deals are booked this long before the day, so that it starts at its routine pace. */
const EVE = 4 * HOUR;

/**
 * Publishes each account's own posts and its sponsored Reels, and gives a deal for each Reel.
 * @param {Control} instagram
 * @param {{ accounts: number, posts: number, start: number, launching: number }} day
 *   `launching` accounts have a Reel that is due within the same ten minutes
 */
function publishAll(instagram, { accounts, posts, start, launching }) {
  for (let account = 0; account < accounts; account++) {
    const every = account % 10 === 0 ? DAY / 3 : DAY;
    for (let age = every; age < 2 * WINDOW; age += every)
      instagram.publish(`bench${account}`, { kind: 'photo', publishedAt: start - age });
  }
  return Array.from({ length: posts }, (_, index) => {
    const handle = `bench${index % accounts}`;
    const [from, span] = index < launching ? [12 * HOUR, 10 * MINUTE] : [0, DAY - MEASURED_WITHIN];
    const publishedAt = floorTo(start + from + scattered(index, 2) * span - WINDOW, SECOND);
    const { code } = instagram.publish(handle, { publishedAt });
    return { id: `d${index}`, cpm: 10, instagram: handle, videos: [`instagram:${code}`] };
  });
}

/**
 * @param {Bench} bench
 * @param {{ accounts: number, posts: number, launching: number }} shape
 */
async function liveThroughDay({ scope, progress }, shape) {
  const start = floorTo(Date.now(), DAY) + 2 * DAY;
  let clock = start - EVE;
  const now = () => clock;

  const [youtube, instagram] = await Promise.all([startYouTube({ now }), startInstagram({ now })]);
  scope.defer(youtube.close);
  scope.defer(instagram.close);
  const deals = publishAll(instagram.control, { ...shape, start });
  const config = loadConfig({
    PORT: '0',
    DATABASE_URL: newSqlitePath(scope),
    YOUTUBE_URI: youtube.uri,
    INSTAGRAM_URI: instagram.uri,
    INSTAGRAM_TOKEN: 'bench',
    INSTAGRAM_ACCOUNT_ID: '1',
  });
  const service = await startOnClock(scope, config, now);
  const { db, editor } = service.services;
  await editor.put({ id: 'c', by: 'local', now: clock }, Buffer.from(JSON.stringify({ deals })));

  let callsOnEve = 0;
  for (; clock < start + DAY; clock += MINUTE) {
    if (clock === start) callsOnEve = instagram.control.calls().total;
    await service.tracker.catchUp();
    if ((clock - start) % (6 * HOUR) === 0) progress(`hour ${(clock - start) / HOUR}`);
  }

  const windows = await windowsOfVideos(
    db,
    deals.flatMap(({ videos }) => videos),
  );
  const waits = windows.map(
    ({ deadline, figure: closing }) => (closing?.after?.at ?? Infinity) - Number(deadline),
  );
  const [{ fewest }] = await db.all(
    'SELECT MIN((SELECT COUNT(*) FROM readings r WHERE r.video_id = v.id AND r.at >= ?)) AS fewest FROM videos v',
    start,
  );
  const { total, mostInAnHour } = instagram.control.calls();
  return {
    calls: total - callsOnEve,
    mostInAnHour,
    measured: windows.filter((window) => window.figure?.basis === 'measured').length,
    longestWait: Math.max(...waits) / MINUTE,
    fewest,
  };
}

/** @type {Scenario} */
export const instagramDay = {
  title: 'A simulated day on Instagram',
  async run(bench) {
    pinSelf('all');
    bench.scope.defer(() => pinSelf('load'));
    const size = { accounts: bench.sized(150), posts: bench.sized(1000) };
    const launches = [0, bench.sized(100), size.accounts];
    /** @type {Awaited<ReturnType<typeof liveThroughDay>>[]} */
    const days = [];
    for (const launching of launches)
      days.push(await liveThroughDay(bench, { ...size, launching }));
    /** @type {(name: keyof (typeof days)[0]) => number[]} */
    const each = (name) => days.map((day) => day[name]);
    return {
      method: `${figure(size.accounts)} accounts and ${figure(size.posts)} Reels, each in a deal whose 30 days end on that day, the clock moved a minute at a time. Each account also posts once a day, and one in ten three times. In a launch, that many accounts have a Reel due within the same ten minutes. The last needs more calls than an hour has, so its wait has no target`,
      blocks: [
        table(
          ['', ...launches.map((count) => (count ? `a launch of ${count}` : 'scattered'))],
          [
            ['calls in the day', ...each('calls')],
            ['the most in any 60 minutes, by the mock’s count', ...each('mostInAnHour')],
            ['deadlines that are `measured`', ...each('measured')],
            ['longest wait for a deadline’s reading, minutes', ...each('longestWait')],
            ['readings of the least-read Reel', ...each('fewest')],
          ],
        ),
      ],
      targets: [
        figureTarget('Instagram: calls in the fullest hour', [Math.max(...each('mostInAnHour'))], {
          most: ACCOUNT_NETWORK.reader.callsPerHour,
        }),
        figureTarget(
          'Instagram: longest wait for a deadline’s reading',
          [Math.max(...each('longestWait').slice(0, -1))],
          { most: MEASURED_WITHIN / MINUTE, unit: ' min' },
        ),
      ],
    };
  },
};
