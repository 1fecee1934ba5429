import { HANDLE } from './accounts.js';
import { readFields } from './fields.js';
import { cutPage } from './paging.js';
import { countsOf } from './posts.js';
import { REFUSALS } from './refusals.js';

/** @import { Selection } from './fields.js' */

const MEDIA_TYPES = { reel: 'VIDEO', video: 'VIDEO', photo: 'IMAGE', carousel: 'CAROUSEL_ALBUM' };

/**
 * Answers a call on the caller's own account, through which it reads another.
 * @param {import('./world.js').World} world
 * @param {string} ownId
 * @param {string} expression the `fields` parameter
 * @returns {import('./refusals.js').Answer}
 */
export function answerDiscovery(world, ownId, expression) {
  const selection = readFields(expression);
  if (!selection) return REFUSALS.unsupported_field;
  if (!selection.business_discovery) return { code: 200, body: { id: ownId } };
  const { modifiers, fields } = selection.business_discovery;
  if (!modifiers.username) return REFUSALS.unsupported_field;

  const handle = modifiers.username.toLowerCase();
  const account = world.state.accounts.getAccount(handle);
  if (!HANDLE.test(handle) || account.kind !== 'business') return REFUSALS.account_unreadable;

  const now = world.now();
  const posts = world.state.accounts.listPosts(handle, now);
  const page = cutPage(posts, fields.media?.modifiers ?? {});
  if (!page) return REFUSALS.unsupported_field;
  const media = {
    data: page.posts.map((post) => pick(showPost(post, now), fields.media?.fields ?? {})),
    ...(page.after && { paging: { cursors: { after: page.after } } }),
  };
  const shown = {
    id: account.id,
    username: handle,
    followers_count: account.followers,
    media_count: posts.length,
    media: page.posts.length > 0 ? media : undefined,
  };
  return { code: 200, body: { business_discovery: pick(shown, fields), id: ownId } };
}

/**
 * A member that is undefined is left out of the JSON.
 * @param {import('./posts.js').Post} post
 * @param {number} now
 */
function showPost(post, now) {
  const { views, likes, comments } = countsOf(post, now);
  const isReel = post.kind === 'reel';
  return {
    id: post.id,
    permalink: post.url,
    timestamp: new Date(post.publishedAt).toISOString().replace(/\.\d+Z$/, '+0000'),
    caption: post.caption.replace(/(?<!\S)@(?=\w)/g, '') || undefined,
    media_type: MEDIA_TYPES[post.kind],
    media_product_type: isReel ? 'REELS' : 'FEED',
    view_count: isReel && !post.hideViews ? views : undefined,
    like_count: post.hideLikes ? undefined : likes,
    comments_count: comments,
  };
}

/**
 * @param {Record<string, unknown>} members
 * @param {Selection} selection
 */
function pick(members, selection) {
  return Object.fromEntries(Object.keys(selection).map((name) => [name, members[name]]));
}
