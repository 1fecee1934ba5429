import { dirname, join } from 'node:path';
import { reachableFromOutside } from '../access/access.js';
import { carryOver } from '../app/carry-over/carry-commands.js';
import { readEntered } from '../app/carry-over/entered.js';
import { databaseOf, environment, isSetOutsideEnvFile, loadConfig } from '../app/config.js';
import { writeEnvFileAfter } from '../app/env-file.js';
import { glance } from '../app/neighbours.js';
import { describeDatabase, isPostgres, requireUtf8, useDatabase } from '../platform/db/database.js';
import { OperatorError } from '../platform/problems.js';
import { createPrompts } from './prompts.js';
import { askWhatToCarry, tellWhatWasCarried } from './setup-carrying.js';
import { askForInstagram, askForYouTube, given } from './setup-keys.js';

/** @import { Config } from '../app/config.js' */
/** @import { Environment } from '../app/setting-values.js' */
/** @import { Prompts } from './prompts.js' */
/** @import { Typed } from './setup-keys.js' */

/**
 * `admin` can have put people in a database on which the service has not run yet.
 * @param {string} url
 */
async function holdsMockData(url) {
  const { source, hasPeople } = await glance(url);
  return source === undefined ? hasPeople : source === 'mock';
}

/**
 * Refuses a database that the service would refuse.
 * @param {Config} config
 */
async function checkDatabase({ databaseUrl: url, source }) {
  if (isPostgres(url)) await useDatabase(url, { readOnly: true }, (db) => requireUtf8(db, url));
  const held = (await glance(url)).source ?? source;
  if (held === source) return;
  throw new OperatorError(
    `${describeDatabase(url)} holds figures from the source "${held}", which are never mixed with those from "${source}". DATABASE_URL must name another database.`,
  );
}

/**
 * For settings whose database holds the mock's data.
 * @param {Prompts} prompts
 * @param {Environment} env
 * @returns {Promise<Typed>}
 */
function askForDatabase(prompts, env) {
  const { databaseUrl: mocks, source } = loadConfig(env);
  const beside = isPostgres(mocks) ? '' : join(dirname(mocks), `${source}.db`);
  const usual = beside === mocks ? '' : beside;
  console.log(
    `\n${describeDatabase(mocks)} holds simulated figures, so real ones need another database.`,
  );
  console.log(
    usual
      ? `Give the path of a new file, or a postgres:// URL. Enter takes ${usual}.`
      : 'Give the postgres:// URL of an empty database, or the path of a new file.',
  );
  return prompts.untilRight(async () => {
    // A URL can hold a password.
    const typed = given({ DATABASE_URL: (await prompts.secret('DATABASE_URL')) || usual });
    if (!typed.DATABASE_URL) throw new OperatorError('Real figures need another DATABASE_URL.');
    await checkDatabase(loadConfig({ ...env, ...typed }));
    return typed;
  });
}

/**
 * Asks everything, and changes nothing.
 * @param {Prompts} prompts
 * @param {string | undefined} named the mock's database, if a flag names it
 */
async function interview(prompts, named) {
  const env = environment();
  // A bad setting that no answer can mend is told before any question is asked.
  const asked = ['YOUTUBE_API_KEY', 'INSTAGRAM_TOKEN', 'INSTAGRAM_ACCOUNT_ID', 'INSTAGRAM_URI'];
  const blank = Object.fromEntries(asked.map((name) => [name, '']));
  loadConfig({ ...env, ...blank, YOUTUBE_API_KEY: 'still-to-be-asked' });
  let from = databaseOf(named ?? null, 'mock');
  if (named !== undefined && !(await holdsMockData(from)))
    throw new OperatorError(`${describeDatabase(from)} is not a database that the mock has used.`);

  console.log('This sets up real figures. Nothing is changed until the last question is answered.');
  const typed = await askForYouTube(prompts, env);
  Object.assign(typed, await askForInstagram(prompts, { ...env, ...typed }));

  const { databaseUrl: present } = loadConfig({ ...env, ...typed });
  if ((await glance(present)).source === 'mock') {
    if (named === undefined) from = present;
    Object.assign(typed, await askForDatabase(prompts, { ...env, ...typed }));
  }
  const config = loadConfig({ ...env, ...typed });
  await checkDatabase(config);

  const entered = (await holdsMockData(from)) ? await readEntered(from) : null;
  const real = await glance(config.databaseUrl);
  const chosen = entered && (await askWhatToCarry(prompts, { from, entered, real }));
  const overruled = Object.keys(typed).filter(
    (name) => isSetOutsideEnvFile(name) && env[name] !== typed[name],
  );
  return { typed, overruled, config, entered, chosen };
}

/**
 * @param {Config} config
 * @param {boolean} hadPeople with the mock
 */
async function tellIfOpen(config, hadPeople) {
  if (config.apiToken || (await glance(config.databaseUrl)).hasPeople) return;
  const exposure = reachableFromOutside(config);
  if (!exposure && !hadPeople) return;
  const result = exposure
    ? `${exposure}, so the service will not start`
    : 'Anyone on this machine can use it without signing in';
  console.log(
    `\nThe real database has no people. ${result} until you run: npx influencer-stats admin <name>`,
  );
}

/** @param {{ from?: string }} flags */
export async function run({ from }) {
  const prompts = createPrompts();
  const { typed, overruled, config, entered, chosen } = await interview(prompts, from)
    .catch((error) => {
      if (error instanceof OperatorError) error.message += ' Nothing was changed.';
      throw error;
    })
    .finally(prompts.close);

  // From here on it runs to its end, so that nothing is left half done.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  if (chosen) console.log('\nCarrying over. This is finished even if you press Ctrl+C.');
  // The keys are written last, so the service can never start on them without its people.
  const carrying = await writeEnvFileAfter(
    typed,
    async () => chosen && carryOver(config, chosen, Date.now()),
  );

  const names = Object.keys(typed).join(', ');
  console.log(
    names ? `\nWrote ${names} to .env, which only its owner can read.` : '\n.env stays as it is.',
  );
  if (entered && carrying) tellWhatWasCarried(entered, carrying, config.databaseUrl);
  else if (entered) console.log('Nothing was carried over from the mock.');
  await tellIfOpen(config, Boolean(entered?.people.length));
  for (const name of overruled)
    console.log(
      `\n${name} is also set in the environment, which wins over .env. Change or unset it there.`,
    );
  console.log('\nNow start the service, or restart it if it is running. In a checkout: npm start');
}
