import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { LOCAL } from '../access/roles.js';
import { loadClientConfig, loadConfig } from '../app/config.js';
import { prepareStore } from '../app/prepare-store.js';
import { startSingleProcess } from '../app/service.js';
import { startWriter } from '../app/writer.js';
import { openLog } from '../platform/telemetry/logging.js';
import { DAY, HOUR, floorTo } from '../platform/time.js';
import { packOrders } from '../sales/order.js';
import {
  BUNDLE_HANDLE,
  bundleChangesOn,
  bundleChannel,
  bundlePosts,
  countEnteredOn,
} from './demo-bundle.js';
import {
  DEMO_CLIENT,
  DEMO_DAYS,
  demoCampaignOn,
  demoChannels,
  demoVideos,
} from './demo-campaign.js';
import { demoOrders } from './demo-orders.js';
import { startMocks } from './mocks.js';
import { npmEnded, serve } from './serve.js';

/** @import { Log } from '../platform/telemetry/logging.js' */

const ID = 'moon-kettle';
const STEPS_A_DAY = 2;

/**
 * Lets the real service track the campaign through the past month, so that its history, events and
 * settlements are what it would have made of one.
 * @param {object} parts
 * @param {Log} parts.logging
 * @param {Awaited<ReturnType<typeof startMocks>>} parts.mocks
 * @param {{ time: number | null }} parts.clock the mocks' too; null is the real time
 */
async function liveThroughMonth({ logging, mocks, clock }) {
  const { config, youtube, instagram } = mocks;
  const now = () => clock.time ?? Date.now();
  const start = floorTo(Date.now() - HOUR, DAY) - DEMO_DAYS * DAY;
  for (const { id, ...details } of [...demoChannels, bundleChannel])
    youtube.setChannel(id, details);
  for (const { id, channelId, day, reach, later, ...details } of demoVideos)
    youtube.publish(channelId, id, {
      ...details,
      finalViews: reach,
      publishedAt: start + day * DAY,
    });
  const {
    video: { id: upload, ...video },
    reel,
  } = bundlePosts(start);
  youtube.publish(bundleChannel.id, upload, video);
  instagram?.publish(BUNDLE_HANDLE, reel);

  clock.time = start;
  await prepareStore(config, start);
  const past = { ...config, port: 0, fastLane: false };
  const service = await startSingleProcess({ config: past, logging, now, startWriter });
  for (let day = 0; day <= DEMO_DAYS; day += 1 / STEPS_A_DAY) {
    clock.time = start + day * DAY;
    for (const { id, later } of demoVideos)
      if (later?.day === day) youtube.setVideo(id, later.changes);
    if (demoVideos.some((video) => video.day === day) || bundleChangesOn(day)) {
      const bytes = Buffer.from(JSON.stringify(demoCampaignOn(start, day)));
      await service.services.editor.put({ id: ID, by: LOCAL.name, now: now() }, bytes);
      await service.services.stats.firstRead(ID);
    }
    await service.tracker.catchUp();
    const count = countEnteredOn(start, day);
    const input = JSON.stringify({ readings: [count] });
    if (count) await service.services.write.importReadings({ input, by: LOCAL.name, now: now() });
  }
  await service.services.write.importOrders({
    client: DEMO_CLIENT,
    parts: packOrders(demoOrders(start)),
    through: now(),
    by: LOCAL.name,
    now: now(),
    alone: true,
  });
  clock.time = null;
  await service.tracker.catchUp();
  await service.close();
}

export async function run() {
  const port = loadClientConfig().url.split(':').at(-1);
  const orphaned = npmEnded();

  // Until `serve` takes over the signals, they must still leave through the exit handler.
  const leave = () => process.exit(0);
  process.on('SIGINT', leave).on('SIGTERM', leave).on('SIGHUP', leave);
  const folder = mkdtempSync(join(tmpdir(), 'influencer-stats-demo-'));
  const discard = () => rmSync(folder, { recursive: true, force: true });
  process.once('exit', discard);

  /** @type {{ time: number | null }} */
  const clock = { time: null };
  // Made from nothing of the environment, so no real key, database or webhook can reach it.
  const settings = loadConfig({
    PORT: port,
    MOCK_PORT: '0',
    WORKERS: '0',
    DATABASE_URL: join(folder, 'demo.db'),
    RETENTION_DAYS: '90',
  });
  const mocks = await startMocks(settings, () => clock.time ?? Date.now());
  const logging = openLog();
  await liveThroughMonth({ logging, mocks, clock });

  await serve(mocks.config, logging, {
    orphaned,
    started(url) {
      process.off('SIGINT', leave).off('SIGTERM', leave);
      process.stderr.write(
        `\nThe demo is at ${url}/campaigns/${ID}\nAll of it is invented. Ctrl+C stops it.\n\n`,
      );
    },
    stopped: () => mocks.close().then(discard),
  });
}
