import { CATALOGUE_CHANNELS } from './catalogue.js';
import { InputError } from './input.js';

/** @import { Channel } from './catalogue.js' */

/** @typedef {{ [K in Exclude<keyof Channel, 'id'>]?: Channel[K] | null }} ChannelChanges */

const MAX_CHANNELS = 100_000;
const NAMES = /** @type {const} */ (['handle', 'username']);

const withAt = (/** @type {string} */ handle) => handle.replace(/^@?/, '@');

/**
 * @param {'handle' | 'username'} kind
 * @param {string} name
 */
const nameKey = (kind, name) => `${kind} ${kind === 'handle' ? withAt(name) : name}`.toLowerCase();

/** The channels that exist, and which videos each has uploaded. */
export function createChannels() {
  /** @type {Map<string, Channel>} */
  const channels = new Map();
  /** @type {Map<string, string>} channel ids, by handle and by username */
  const named = new Map();
  /** @type {Map<string, Set<string>>} video ids, by channel */
  const uploads = new Map();
  /** @type {Map<string, string>} channel ids, by video */
  const owners = new Map();

  /**
   * @param {string} id
   * @param {ChannelChanges} changes
   */
  function set(id, changes) {
    const before = channels.get(id);
    if (!before && channels.size >= MAX_CHANNELS) {
      throw new InputError(`There can be at most ${MAX_CHANNELS} channels: reset the mock`);
    }
    const members = Object.entries({ ...before, ...changes }).filter(([, value]) => value !== null);
    /** @type {Channel} */
    const after = {
      ...(CATALOGUE_CHANNELS.get(id) ?? { id, title: `Mock channel ${id}` }),
      ...Object.fromEntries(members),
    };
    if (after.handle) after.handle = withAt(after.handle);
    for (const kind of NAMES) {
      const holder = after[kind] && named.get(nameKey(kind, after[kind]));
      if (holder && holder !== id) throw new InputError(`${after[kind]} belongs to ${holder}`);
    }
    for (const kind of NAMES) {
      if (before?.[kind]) named.delete(nameKey(kind, before[kind]));
      if (after[kind]) named.set(nameKey(kind, after[kind]), id);
    }
    channels.set(id, after);
    return after;
  }

  for (const id of CATALOGUE_CHANNELS.keys()) set(id, {});

  /** @param {string} id */
  const shown = (id) => (channels.get(id)?.hidden ? undefined : channels.get(id));

  return {
    set,
    get: shown,
    has: (/** @type {string} */ id) => channels.has(id),
    ownerOf: (/** @type {string} */ videoId) => channels.get(owners.get(videoId) ?? ''),
    uploadsOf: (/** @type {string} */ id) => [...(uploads.get(id) ?? [])],

    /**
     * @param {'handle' | 'username'} kind
     * @param {string} name
     */
    find: (kind, name) => shown(named.get(nameKey(kind, name)) ?? ''),

    /** @param {string} handle gives the id of its channel, even of a hidden one */
    holderOf: (handle) => named.get(nameKey('handle', handle)),

    /**
     * Makes the channel if it is new, and takes the video from any other that has it.
     * @param {string} id
     * @param {string} videoId
     */
    addUpload(id, videoId) {
      const owner = owners.get(videoId);
      if (owner === id) return;
      if (!channels.has(id)) set(id, {});
      if (owner) uploads.get(owner)?.delete(videoId);
      uploads.set(id, (uploads.get(id) ?? new Set()).add(videoId));
      owners.set(videoId, id);
    },
  };
}
