// What the service tells whoever has started it.
import { defaultDatabase } from '../app/config.js';
import { glance, otherDatabases } from '../app/neighbours.js';
import { describeDatabase } from '../platform/db/database.js';
import { messageOf } from '../platform/problems.js';

/** @import { Config } from '../app/config.js' */

export const SOURCES = {
  youtube: 'Figures come from YouTube.',
  mock: 'Figures are SIMULATED by the bundled mock. Set YOUTUBE_API_KEY for real ones.',
  custom: 'Figures come from the server at YOUTUBE_URI, not from Google.',
};

const SETUP = 'npx influencer-stats setup';

/**
 * For a terminal.
 * @param {Config} config
 * @param {string} url where it listens
 * @param {string} retention in words
 */
export function greeting({ source, publicUrl, databaseUrl, instagram }, url, retention) {
  return [
    '',
    'influencer-stats is running. Open this address in your browser:',
    '',
    `  ${publicUrl ?? url}${publicUrl ? ` (on this machine: ${url})` : ''}`,
    '',
    source === 'mock'
      ? `Its figures are SIMULATED. For real ones, stop it and run: ${SETUP}`
      : SOURCES[source],
    ...(instagram ? [`Instagram is read from ${instagram.uri}.`] : []),
    `Your data is in ${describeDatabase(databaseUrl)}.`,
    retention,
    'Ctrl+C stops it.',
    '',
  ].join('\n');
}

/** @param {Config} config */
async function dataElsewhere(config) {
  if (config.source === 'mock') {
    if (!config.isDefaultDatabase) return undefined;
    const [other] = await otherDatabases(config, { simulated: false });
    return (
      other &&
      `What you entered in ${other} is not shown, because neither YOUTUBE_API_KEY nor YOUTUBE_URI is set, and so the mock's database is in use. To see it again, start with the settings that you had then.`
    );
  }
  const [own, mocks] = [await glance(config.databaseUrl), defaultDatabase('mock')];
  if (own.hasCampaigns) return undefined;
  const { source, hasCampaigns, hasPeople } = await glance(mocks);
  if (source !== 'mock' || !(hasCampaigns || (hasPeople && !own.hasPeople))) return undefined;
  return `There are no campaigns here yet. Simulated figures are never mixed with others, so what you entered with the mock is still in its own database, ${mocks}. To carry your people and your campaigns' terms over, stop the service and run: ${SETUP}`;
}

/**
 * Says why the service lacks what its user entered earlier, if it does. A fault in a database that
 * it does not use must not stop it.
 * @param {Config} config
 */
export function whyEmpty(config) {
  return dataElsewhere(config).catch(
    (error) => `Another database was not read. ${messageOf(error)}`,
  );
}
