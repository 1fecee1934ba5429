import { between, count, flag, matching, oneOf, readMembers, time } from '../mock-youtube/input.js';
import { createTimeControl } from '../mock-youtube/timing.js';
import { HANDLE } from './accounts.js';
import { FAULTS } from './faults.js';
import { countsOf } from './posts.js';

/** @import { AccountOverrides, Changes } from './accounts.js' */
/** @import { Overrides } from './posts.js' */

/** @typedef {ReturnType<typeof createControl>} Control */
/** @typedef {Changes<Omit<Overrides, 'publishedAt'> & { publishedAt: number | string }>} PostChanges */

const handleText = matching('up to 30 letters, digits, . or _', HANDLE);
const postCode = matching('up to 39 letters, digits, - or _', /^[\w-]{1,39}$/);
const faultKind = oneOf(Object.keys(FAULTS));

/** @type {import('../mock-youtube/input.js').Reader<string>} */
const readHandle = (value, name) => handleText(value, name).toLowerCase();

const ACCOUNT_MEMBERS = {
  kind: oneOf(/** @type {const} */ (['business', 'personal', 'deleted'])),
  id: matching('text of up to 30 digits', /^\d{1,30}$/),
};

const POST_MEMBERS = {
  state: oneOf(/** @type {const} */ (['public', 'deleted'])),
  publishedAt: time,
  kind: oneOf(/** @type {const} */ (['reel', 'photo', 'carousel', 'video'])),
  caption: matching('text of at most 2200 characters', /^.{0,2200}$/su),
  views: count,
  likes: count,
  comments: count,
  finalViews: count,
  hideLikes: flag,
  hideViews: flag,
  pinned: flag,
};

/**
 * Steers the mock. A call with bad input throws and changes nothing.
 * @param {import('./world.js').World} world
 */
export function createControl(world) {
  const { state } = world;

  return {
    /**
     * Merges changes into an account. A null returns that member to its default.
     * @param {string} handle
     * @param {Changes<AccountOverrides>} [changes]
     */
    setAccount(handle, changes = {}) {
      const given = readMembers(changes, ACCOUNT_MEMBERS);
      return state.accounts.changeAccount(readHandle(handle, 'The handle'), given);
    },

    /**
     * Adds a post to an account, published now unless the members say when.
     * @param {string} handle
     * @param {PostChanges & { code?: string }} [members]
     */
    publish(handle, members = {}) {
      const { code, publishedAt, ...changes } = readMembers(members, {
        code: postCode,
        ...POST_MEMBERS,
      });
      const origin = {
        handle: readHandle(handle, 'The handle'),
        publishedAt: publishedAt ?? world.now(),
        code,
      };
      return { ...state.accounts.addPost(origin, changes) };
    },

    /**
     * Merges changes into a post. A null returns that member to its default, and `publishedAt` to
     * what it first was.
     * @param {string} code
     * @param {PostChanges} changes
     */
    setPost(code, changes) {
      const given = readMembers(changes, POST_MEMBERS);
      return { ...state.accounts.changePost(postCode(code, 'The code'), given) };
    },

    /**
     * A post's true counts at a moment, whether or not the API would show them.
     * @param {string} code
     * @param {number | string} [at]
     */
    countsAt(code, at = world.now()) {
      return countsOf(state.accounts.getPost(postCode(code, 'The code')), time(at, 'at'));
    },

    /** @param {{ expiresAt: number | string | null }} change for every token; null is never */
    setToken(change) {
      const { expiresAt } = readMembers(change, { expiresAt: time });
      if (expiresAt !== undefined) state.tokenExpiresAt = expiresAt;
    },

    /** @param {number | null} percent what X-App-Usage shows; null is the true figures */
    setUsage(percent) {
      state.shownUsage = percent === null ? null : between(0, 1000)(percent, 'percent');
    },

    ...createTimeControl(world),

    /** @param {{ kind: string, account?: string, count?: number } | null} fault */
    setFault(fault) {
      if (fault === null) {
        state.fault = null;
        return;
      }
      const given = readMembers(fault, { kind: faultKind, account: readHandle, count });
      state.fault = {
        kind: faultKind(given.kind, 'kind'),
        account: given.account ?? null,
        left: given.count ?? Infinity,
      };
    },

    calls: () => state.calls.summarise(),
    reset: world.reset,
  };
}
