import { closeSync, copyFileSync, fsyncSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { countsOf, describeVideo } from '../../mock-youtube/catalogue.js';
import { commands } from '../../src/app/commands.js';
import { loadConfig } from '../../src/app/config.js';
import { FORMAT } from '../../src/app/format.js';
import { prepareStore, withDatabase } from '../../src/app/prepare-store.js';
import { collectionTable } from '../../src/collections/collection-queries.js';
import { commit } from '../../src/platform/db/commit.js';
import { chunksOf } from '../../src/platform/lists.js';
import { readingTable } from '../../src/videos/reading-queries.js';
import { addMembers, membersOutside } from '../../src/videos/member-queries.js';
import { videoTable } from '../../src/videos/video-queries.js';
import { afterCall } from '../../src/videos/video.js';
import { dealsOf, tenVideos, THREE_VIDEOS } from './campaign.js';
import { keyText } from './workload.js';

/** @import { Bench } from './report.js' */
/** @import { Video } from '../../src/videos/video.js' */

/**
 * @typedef {object} Seed
 * @property {{ id: string, videos: string[] }[]} collections
 * @property {(id: string) => number[]} readAt the times of a video's readings, oldest first
 * @property {(id: string) => number | undefined} [publishedAt] instead of the mock's own
 */

/**
 * A video as the tracker would have left it after these readings of the mock.
 * @param {string} id
 * @param {Seed} seed
 */
function track(id, seed) {
  const times = seed.readAt(id);
  const moved = seed.publishedAt?.(id);
  const described = describeVideo(id, moved === undefined ? undefined : { publishedAt: moved });
  const { title, channelId, channelTitle, publishedAt } = described;
  const at = times[times.length - 1];
  const added = /** @type {Video} */ ({
    id,
    addedAt: times[0],
    oldestAt: times[0],
    publicAt: null,
    unpublishedAt: null,
    views: null,
    leftAt: null,
  });
  const details = {
    title,
    channelId,
    channelTitle,
    publishedAt,
    startedAt: publishedAt,
    format: /** @type {const} */ ('video'),
    blocked: null,
  };
  return {
    video: afterCall(
      added,
      { counts: countsOf(described, at), details: { ...details, status: 'public' } },
      { at, detailed: true },
    ),
    history: times.map((at) => ({
      videoId: id,
      at,
      ...countsOf(described, at),
      imported: 0,
      goneAt: null,
    })),
  };
}

/**
 * Writes straight to the tables, so that neither the API nor the quota sets the pace.
 * @param {string} databaseUrl
 * @param {Seed} seed
 */
export async function seedDatabase(databaseUrl, seed) {
  await prepareStore(
    loadConfig({ DATABASE_URL: databaseUrl, YOUTUBE_URI: 'http://127.0.0.1/' }),
    Date.now(),
  );
  const blank = {
    client: null,
    clientKey: null,
    archived: 0,
    revision: 'seeded',
    name: null,
    currency: null,
    dealCount: 0,
    madeAt: 0,
    updatedAt: Date.now(),
    choices: null,
    instalments: null,
    budget: null,
    markup: null,
  };
  const held = seed.collections
    .flatMap(({ id, videos }) => membersOutside({ id, madeAt: blank.madeAt }, videos))
    .sort((a, b) => (a.videoId < b.videoId ? -1 : 1));
  await withDatabase(databaseUrl, async (db) => {
    await db.transaction(async (tx) => {
      await collectionTable.put(
        tx,
        seed.collections.map((one) => ({ ...blank, ...one, videoCount: one.videos.length })),
      );
      await addMembers(tx, held, Date.now());
      for (const ids of chunksOf([...new Set(held.map(({ videoId }) => videoId))], 1000)) {
        const tracked = ids.map((id) => track(id, seed));
        await videoTable.put(
          tx,
          tracked.map(({ video }) => video),
        );
        await readingTable.put(
          tx,
          tracked.flatMap(({ history }) => history),
        );
      }
    });
    // Or PostgreSQL would do this by itself, in the middle of a measurement.
    if (db.kind === 'postgres')
      for (const sql of ['VACUUM ANALYZE', 'CHECKPOINT']) await db.run(sql);
  });
}

/** @param {import('./scope.js').Scope} scope */
export const newSqlitePath = (scope) => join(scope.newFolder(), 'bench.db');

/**
 * Collections named c000000000 and up, all just read.
 * @param {(key: string) => string[]} videosOf
 * @returns {(count: number) => Seed}
 */
const numbered = (videosOf) => (count) => {
  const times = [Date.now()];
  const keys = Array.from({ length: count }, (_, index) => keyText(index));
  return {
    collections: keys.map((key) => ({ id: `c${key}`, videos: videosOf(key) })),
    readAt: () => times,
  };
};

export const tenVideoCollections = numbered(tenVideos);
export const threeVideoCollections = numbered(() => THREE_VIDEOS);

/** @type {Map<number, string>} */
const seededFiles = new Map();

/**
 * A scenario's own copy of `count` collections of ten videos, which are seeded once in a run.
 * @param {Pick<Bench, 'scope' | 'session' | 'progress'>} bench
 * @param {number} count
 */
export async function seededSqlite({ scope, session, progress }, count) {
  let original = seededFiles.get(count);
  if (original === undefined) {
    progress(`seeding ${count} collections`);
    original = newSqlitePath(session);
    await seedDatabase(original, tenVideoCollections(count));
    seededFiles.set(count, original);
  }
  const copy = newSqlitePath(scope);
  copyFileSync(original, copy);
  // Left to the kernel, writing the copy out would compete with the first commits.
  const descriptor = openSync(copy, 'r+');
  fsyncSync(descriptor);
  closeSync(descriptor);
  return copy;
}

/**
 * Runs one of the writer's commands for each of some arguments, in one commit.
 * @param {import('../../src/platform/db/database.js').Database} db
 * @param {keyof typeof commands} name
 * @param {object[]} list
 */
export async function runCommands(db, name, list) {
  const calls = list.map((args) => ({ name, args: /** @type {never} */ (args) }));
  const { results } = await commit(db, { commands, format: FORMAT, settings: {} }, calls);
  for (const { problem } of results) if (problem) throw new Error(problem.detail);
}

/**
 * Gives stored collections their deals, as a PUT would.
 * @param {string} databaseUrl
 * @param {{ id: string, videos: string[], deals: object[] }[]} collections
 */
export function addDeals(databaseUrl, collections) {
  const edits = collections.map(({ id, videos, deals }) => ({
    ...{ id, videos, currency: 'USD', deals: JSON.stringify(deals) },
    alone: true,
    by: 'local',
    now: Date.now(),
  }));
  return withDatabase(databaseUrl, (db) => runCommands(db, 'editCollection', edits));
}

/**
 * Gives each video of `count` seeded collections a deal of its own.
 * @param {string} databaseUrl
 * @param {number} count
 */
export async function withTenDeals(databaseUrl, count) {
  const { collections } = tenVideoCollections(count);
  await addDeals(
    databaseUrl,
    collections.map((one) => ({ ...one, deals: dealsOf(one.videos, 1) })),
  );
  return databaseUrl;
}
