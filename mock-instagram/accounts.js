import { hash } from '../mock-youtube/catalogue.js';
import { InputError } from '../mock-youtube/input.js';
import { describePost, makeCode } from './posts.js';

/** @import { Origin, Overrides, Post } from './posts.js' */

/** @typedef {{ kind?: 'business' | 'personal' | 'deleted', id?: string }} AccountOverrides */
/** @typedef {{ origin: Origin, overrides: Overrides, post: Post }} StoredPost */

/**
 * A null returns that member to its default.
 * @template T
 * @typedef {{ [K in keyof T]?: T[K] | null }} Changes
 */

export const HANDLE = /^[\w.]{1,30}$/;

const MAX_ACCOUNTS = 100_000;
const MAX_POSTS = 100_000;

/** The accounts that were changed, and all posts. Handles are in lower case. */
export function createAccounts() {
  /** @type {Map<string, AccountOverrides>} */
  const changedAccounts = new Map();
  /** @type {Map<string, StoredPost>} */
  const postsByCode = new Map();
  /** @type {Map<string, StoredPost[]>} */
  const postsByHandle = new Map();

  /** @param {string} handle */
  function getAccount(handle) {
    const seed = hash(handle);
    return {
      handle,
      kind: 'business',
      id: `1784140${String(seed).padStart(10, '0')}`,
      followers: 5000 + (seed % 500_000),
      ...changedAccounts.get(handle),
    };
  }

  /** @param {string} code */
  function findStored(code) {
    const stored = postsByCode.get(code);
    if (!stored) throw new InputError(`No post has the code ${code}: publish it first`);
    return stored;
  }

  /**
   * @param {string} handle
   * @param {number} publishedAt
   */
  function makeUnusedCode(handle, publishedAt) {
    let serial = hash(handle) + (postsByHandle.get(handle)?.length ?? 0);
    while (postsByCode.has(makeCode(publishedAt, serial))) serial += 1;
    return makeCode(publishedAt, serial);
  }

  return {
    getAccount,

    /**
     * @param {string} handle
     * @param {Changes<AccountOverrides>} changes
     */
    changeAccount(handle, changes) {
      if (!changedAccounts.has(handle) && changedAccounts.size >= MAX_ACCOUNTS) {
        throw new InputError(`At most ${MAX_ACCOUNTS} accounts can be changed: reset the mock`);
      }
      changedAccounts.set(handle, merge(changedAccounts.get(handle) ?? {}, changes));
      return getAccount(handle);
    },

    /**
     * @param {{ handle: string, publishedAt: number, code?: string | null }} given
     * @param {Changes<Overrides>} changes
     */
    addPost({ handle, publishedAt, code }, changes) {
      if (postsByCode.size >= MAX_POSTS) {
        throw new InputError(`At most ${MAX_POSTS} posts can be published: reset the mock`);
      }
      if (code && postsByCode.has(code)) throw new InputError(`The code ${code} is taken`);
      const origin = { handle, publishedAt, code: code ?? makeUnusedCode(handle, publishedAt) };
      const overrides = merge(/** @type {Overrides} */ ({}), changes);
      const stored = { origin, overrides, post: describePost(origin, overrides) };
      postsByCode.set(origin.code, stored);
      const ownPosts = postsByHandle.get(handle) ?? [];
      ownPosts.push(stored);
      postsByHandle.set(handle, ownPosts);
      return stored.post;
    },

    /**
     * @param {string} code
     * @param {Changes<Overrides>} changes
     */
    changePost(code, changes) {
      const stored = findStored(code);
      stored.overrides = merge(stored.overrides, changes);
      stored.post = describePost(stored.origin, stored.overrides);
      return stored.post;
    },

    /** @param {string} code */
    getPost: (code) => findStored(code).post,

    /**
     * The posts that an account shows at a moment, in no order.
     * @param {string} handle
     * @param {number} at
     */
    listPosts(handle, at) {
      const posts = (postsByHandle.get(handle) ?? []).map(({ post }) => post);
      return posts.filter((post) => post.state === 'public' && post.publishedAt <= at);
    },
  };
}

/**
 * @template {object} T
 * @param {T} before
 * @param {Changes<T>} changes
 */
function merge(before, changes) {
  const entries = Object.entries({ ...before, ...changes });
  return /** @type {T} */ (Object.fromEntries(entries.filter(([, value]) => value !== null)));
}
