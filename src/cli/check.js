import { loadConfig } from '../app/config.js';
import { accountsOfTerm } from '../networks/accounts.js';
import { parseVideo } from '../networks/links.js';
import { MAIN_NETWORK, networkOf } from '../networks/networks.js';
import { OperatorError } from '../platform/problems.js';
import { checkInstagram } from './check-instagram.js';
import { FIRST_VIDEO, checkYouTube } from './check-youtube.js';

/** @type {(term: string, text: string | undefined, noun: string) => string | undefined} */
function accountIn(term, text, noun) {
  if (text === undefined) return undefined;
  const named = accountsOfTerm(term).parse(text);
  if ('reason' in named) throw new OperatorError(`Cannot check that ${noun}: ${named.reason}.`);
  return named.channel;
}

/**
 * @param {string | undefined} link
 * @param {{ channel?: string, instagram?: string, mustContain?: string[] }} flags
 */
export async function run(link, flags) {
  const video = parseVideo(link ?? FIRST_VIDEO);
  if ('reason' in video)
    throw new OperatorError(
      `Cannot check that video: ${video.reason}. A channel goes after --channel.`,
    );
  const { mustContain = [] } = flags;
  const channel = accountIn('channel', flags.channel, 'channel');
  const account = accountIn('instagram', flags.instagram, 'account');
  const network = networkOf(video.id);
  const post = network === MAIN_NETWORK ? undefined : video.id;
  if (!network.reader)
    throw new OperatorError(`Nothing reads ${network.label}: its counts are entered by hand.`);
  if (post && !account)
    throw new OperatorError(
      'An Instagram post is read through its account. Give --instagram and the creator’s handle.',
    );

  const config = loadConfig();
  const asksYouTube = channel !== undefined || !account || (link !== undefined && !post);
  const asksInstagram = account !== undefined || config.instagram !== null;
  if (asksYouTube)
    await checkYouTube(config, { video: post ? FIRST_VIDEO : video.id, channel, mustContain });
  if (asksYouTube && asksInstagram) console.log();
  if (asksInstagram) await checkInstagram(config, { account, post, mustContain });
  const all = asksInstagram ? 'All calls' : 'All four calls';
  console.log(process.exitCode ? '\nThe check failed.' : `\n${all} were understood.`);
}
