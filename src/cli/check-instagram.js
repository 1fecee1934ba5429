import { createInstagramClient } from '../networks/instagram/client.js';
import { videoUrl } from '../networks/links.js';
import { ACCOUNT_NETWORK } from '../networks/readers.js';
import { OperatorError } from '../platform/problems.js';
import { iso } from '../platform/time.js';
import { hasReached, walkWith } from '../tracking/accounts/walks.js';
import { factsInId } from '../videos/other-posts.js';
import { UPLOADS_SHOWN, attempt, fail, print, printChecks, printCounts } from './check-output.js';

/** @import { Config } from '../app/config.js' */
/** @import { AccountClient } from '../networks/network.js' */
/** @import { Walk } from '../tracking/accounts/walks.js' */

/** @typedef {{ account?: string, post?: string, mustContain: string[] }} Wanted */

const { accounts, reader } = ACCOUNT_NETWORK;

/**
 * Pages the account as the tracker would, as far as the post.
 * @type {(client: AccountClient, account: string, post?: string) => Promise<Walk | undefined>}
 */
async function walkTo(client, account, post) {
  const posts = post
    ? [
        {
          id: post,
          publishedAt: Number(factsInId(post).publishedAt),
          accountId: null,
          openUntil: null,
        },
      ]
    : [];
  /** @type {Walk | undefined} */
  let walk;
  let cursor = null;
  do {
    const { page } = await client.page(account, cursor);
    if (!page) return undefined;
    walk = walkWith(walk, page);
    cursor = page.next;
  } while (!hasReached(walk, { posts, since: [] }));
  return walk;
}

/** @type {(client: AccountClient, account: string, wanted: Wanted) => Promise<void>} */
async function checkAccount(client, account, { post, mustContain }) {
  const walk = await attempt(
    `business_discovery: compare with ${accounts.linkTo(account)}`,
    walkTo(client, account, post),
    `Instagram does not show it. ${reader.unreadable}.`,
  );
  if (!walk) return;
  print(['Account id', walk.accountId], ['Posts listed', walk.posts.length], ['Calls', walk.pages]);
  for (const { id, details } of walk.posts.slice(0, UPLOADS_SHOWN))
    print([`${iso(details.publishedAt).slice(0, 19)}Z`, `${videoUrl(id)}  ${details.title ?? ''}`]);
  if (!post) return;

  console.log(`\nThe post: compare with ${videoUrl(post)}`);
  const found = walk.posts.find(({ id }) => id === post);
  if (!found)
    return fail(
      'The account does not list it. It may be deleted, or a joint post of another account.',
    );
  const { details, content } = found;
  print(['Format', details.format], ['Published', iso(details.publishedAt)]);
  printCounts(found);
  print(['Caption begins', content.description?.trim().slice(0, 100)]);
  printChecks(content.description, mustContain, reader.asInCaption);
}

/** @param {Config} config */
function clientFor({ instagram, proxy, timings }) {
  if (!instagram)
    throw new OperatorError(
      'There is no token to check. Set INSTAGRAM_TOKEN and INSTAGRAM_ACCOUNT_ID.',
    );
  return createInstagramClient({ ...instagram, proxy, deadlineMs: timings.instagramCallMs });
}

/**
 * Makes two calls with the token, and throws an UpstreamError if one fails. Only the reading of an
 * account shows whether the account's id and the permissions are right, and any account will do.
 * @param {Config} config
 */
export async function tryInstagram(config) {
  const client = clientFor(config);
  try {
    const token = await client.inspectToken();
    await client.page('instagram', null);
    return token;
  } finally {
    await client.close();
  }
}

/**
 * @param {Config} config
 * @param {Wanted} wanted
 */
export async function checkInstagram(config, wanted) {
  const client = clientFor(config);
  console.log(`Asking ${config.instagram?.uri}`);
  try {
    const token = await attempt('debug_token: the Instagram token', client.inspectToken(), '');
    if (token) print(['Expires', token.expiresAt === null ? 'never' : iso(token.expiresAt)]);
    if (wanted.account) await checkAccount(client, wanted.account, wanted);
    else console.log('\nbusiness_discovery: not called. Give --instagram and a creator’s handle.');
  } finally {
    await client.close();
  }
}
