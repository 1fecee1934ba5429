// The other databases that a folder knows of, beside the one that the settings lead to.
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { describeDatabase, isPostgres, useDatabase } from '../platform/db/database.js';
import { OperatorError } from '../platform/problems.js';
import { firstFew } from '../platform/text.js';
import { defaultDatabase, isSetOutsideEnvFile, loadConfig } from './config.js';
import { glanceAt } from './neighbour-queries.js';

/** @import { Config } from './config.js' */
/** @import { Glance } from './neighbour-queries.js' */

/** Each line has a source and a database that the service has used from this folder, the latest last. */
const USED_LIST = 'data/databases-used.txt';

async function usedDatabases() {
  const text = existsSync(USED_LIST) ? await readFile(USED_LIST, 'utf8') : '';
  return [...text.matchAll(/(\w+) (.+)/g)].map(([, source, name]) => ({
    source,
    database: isPostgres(name) ? name : resolve(name),
  }));
}

/**
 * Looks into a database, and neither makes nor changes it.
 * @param {string} url
 * @returns {Promise<Glance>}
 */
export async function glance(url) {
  if (isPostgres(url) || existsSync(url)) return useDatabase(url, { readOnly: true }, glanceAt);
  return { hasCampaigns: false, hasPeople: false };
}

/**
 * DATABASE_URL may be set only in the service's own environment. A command that is run without it
 * would then take a file that the service has left.
 * @param {Config} config
 */
export async function noteDatabaseInUse({ databaseUrl, source }) {
  const database = describeDatabase(databaseUrl);
  const latest = (await usedDatabases()).at(-1);
  if (latest?.database === database && latest.source === source) return;
  // A file in this folder is still the same one after the folder has been moved.
  const here = process.cwd() + sep;
  const name = database.startsWith(here) ? database.slice(here.length) : database;
  await mkdir(dirname(USED_LIST), { recursive: true });
  await appendFile(USED_LIST, `${source} ${name}\n`);
}

/**
 * The databases that the service may be using in place of the one that the settings lead to. One
 * with simulated figures is never meant by settings for real ones.
 * @param {Pick<Config, 'databaseUrl' | 'isDefaultDatabase'>} config
 * @param {{ simulated: boolean }} which whether to count those with simulated figures
 */
export async function otherDatabases({ databaseUrl, isDefaultDatabase }, { simulated }) {
  if (!isDefaultDatabase && isSetOutsideEnvFile('DATABASE_URL')) return [];
  const used = (await usedDatabases()).filter(({ source }) => simulated || source !== 'mock');
  // Whoever has named a database in .env, and started the service on it, has left the earlier ones.
  const others = new Set(used.slice(isDefaultDatabase ? 0 : -1).map(({ database }) => database));
  // The list can have been deleted, and earlier releases kept none.
  if (isDefaultDatabase) {
    for (const url of [defaultDatabase('youtube'), defaultDatabase('custom')])
      if (url !== databaseUrl && (await glance(url)).source) others.add(url);
  }
  others.delete(describeDatabase(databaseUrl));
  return [...others];
}

/**
 * The settings, for a command that works on the service's database. The service may have been given
 * settings that the command cannot see, so the command stops if another database could be meant.
 */
export async function loadConfigOfService() {
  const config = loadConfig();
  const others = await otherDatabases(config, { simulated: config.source === 'mock' });
  if (others.length === 0) return config;
  throw new OperatorError(
    `These settings lead to ${describeDatabase(config.databaseUrl)}, but the service has also used ${firstFew(others)}. Nothing was done. Set DATABASE_URL for this command to the one that you mean. To settle it for good, put that DATABASE_URL in .env and restart the service.`,
  );
}
