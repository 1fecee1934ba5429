// Asks for each network's key, and tries it.
import { loadConfig } from '../app/config.js';
import { envLine } from '../app/env-file.js';
import { UpstreamError } from '../networks/failures.js';
import { OperatorError } from '../platform/problems.js';
import { iso } from '../platform/time.js';
import { tryInstagram } from './check-instagram.js';
import { tryYouTube } from './check-youtube.js';
import { printable } from './terminal.js';

/** @import { Environment } from '../app/setting-values.js' */
/** @import { Prompts } from './prompts.js' */

/** @typedef {Record<string, string>} Typed new settings, for `.env` */

const NO_INSTAGRAM = { INSTAGRAM_TOKEN: '', INSTAGRAM_ACCOUNT_ID: '', INSTAGRAM_URI: '' };

/**
 * The answers that are not empty. One that `.env` could not hold is refused at once.
 * @param {Typed} answers
 */
export function given(answers) {
  const entries = Object.entries(answers).filter(([, value]) => value !== '');
  for (const [name, value] of entries) envLine(name, value);
  return Object.fromEntries(entries);
}

/** @param {unknown} error */
function refused(error) {
  if (!(error instanceof UpstreamError)) throw error;
  return Promise.reject(new OperatorError(printable(error.message)));
}

/**
 * @param {Prompts} prompts
 * @param {Environment} env
 * @returns {Promise<Typed>}
 */
export function askForYouTube(prompts, env) {
  const hasKey = Boolean(env.YOUTUBE_API_KEY?.trim());
  console.log(
    hasKey
      ? '\nA YouTube key is set already. Enter keeps it.'
      : '\nTo get a YouTube key, open https://console.cloud.google.com, enable "YouTube Data API v3",\nand create an API key under Credentials.',
  );
  return prompts.untilRight(async () => {
    const typed = given({ YOUTUBE_API_KEY: await prompts.secret('YouTube API key') });
    if (!hasKey && !typed.YOUTUBE_API_KEY)
      throw new OperatorError('Real figures need a YouTube key.');
    const config = loadConfig({ ...env, ...typed, ...NO_INSTAGRAM });
    await tryYouTube(config).catch(refused);
    const server = config.source === 'youtube' ? 'YouTube' : `${config.youtubeUri} (not YouTube)`;
    console.log(`${server} has accepted the key.`);
    return typed;
  });
}

/**
 * @param {Prompts} prompts
 * @param {Environment} env with YouTube's key
 * @returns {Promise<Typed>}
 */
export function askForInstagram(prompts, env) {
  const hasToken = Boolean(env.INSTAGRAM_TOKEN?.trim());
  const knownId = env.INSTAGRAM_ACCOUNT_ID?.trim();
  console.log(
    hasToken
      ? '\nAn Instagram token is set already. Enter keeps it.'
      : '\nInstagram is optional, and Enter skips it: its counts are then entered by hand.\ndocs/networks.md says how to get a token.',
  );
  return prompts.untilRight(async () => {
    const token = await prompts.secret('Instagram token');
    if (!token && !hasToken) {
      // What is left of Instagram's settings would stop the start without a token.
      const left = Object.keys(NO_INSTAGRAM).filter((name) => env[name]?.trim());
      return Object.fromEntries(left.map((name) => [name, '']));
    }
    const label = `The id of your own Instagram account${knownId ? ` (Enter keeps ${printable(knownId)})` : ''}`;
    const id = token || !knownId ? await prompts.text(label) : '';
    const typed = given({ INSTAGRAM_TOKEN: token, INSTAGRAM_ACCOUNT_ID: id });
    const { expiresAt } = await tryInstagram(loadConfig({ ...env, ...typed })).catch(refused);
    const expiry =
      expiresAt === null ? 'never expires' : `expires on ${iso(expiresAt).slice(0, 10)}`;
    console.log(`Instagram has accepted the token, which ${expiry}.`);
    return typed;
  });
}
