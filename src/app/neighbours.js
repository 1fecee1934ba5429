// The other databases that a folder knows of, beside the one that the settings lead to.
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { describeDatabase, isPostgres, useDatabase } from '../platform/db/database.js';
import { OperatorError } from '../platform/problems.js';
import { defaultDatabase, loadConfig } from './config.js';
import { glanceAt } from './neighbour-queries.js';

/** @import { Config } from './config.js' */
/** @import { Glance } from './neighbour-queries.js' */

/** While it exists, the service has left the mock's file for the database that it names. */
const leftForNote = () => `${defaultDatabase('mock')}.left-for`;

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
 * would then find nothing here but the mock's file, and take that.
 * @param {Config} config
 */
export async function noteDatabaseInUse({ databaseUrl, isDefaultDatabase, source }) {
  const mocks = defaultDatabase('mock');
  if (!existsSync(mocks)) return;
  const isLeft = !isDefaultDatabase && source !== 'mock';
  // A folder that cannot be written must not stop a service whose database is elsewhere.
  if (isLeft) await writeFile(leftForNote(), `${describeDatabase(databaseUrl)}\n`).catch(() => {});
  else if (databaseUrl === mocks) await rm(leftForNote(), { force: true });
}

/**
 * The databases, other than the mock's, that the service has used from this folder under other
 * settings. There are none to consider if DATABASE_URL says which is meant.
 * @param {Config} config
 */
export async function otherDatabases({ databaseUrl, isDefaultDatabase, source }) {
  if (!isDefaultDatabase) return [];
  const others = new Set();
  for (const url of [defaultDatabase('youtube'), defaultDatabase('custom')])
    if (url !== databaseUrl && (await glance(url)).source) others.add(url);
  if (source === 'mock' && existsSync(leftForNote()))
    others.add((await readFile(leftForNote(), 'utf8')).trim());
  return [...others];
}

/**
 * The settings, for a command that works on the service's database. The service may have been given
 * its key where the command cannot see it, so the command stops if another database could be meant.
 */
export async function loadConfigOfService() {
  const config = loadConfig();
  const others = await otherDatabases(config);
  if (others.length === 0) return config;
  throw new OperatorError(
    `These settings lead to ${config.databaseUrl}, but the service has also used ${others.join(' and ')}. Nothing was done. Set DATABASE_URL to the one that you mean.`,
  );
}
