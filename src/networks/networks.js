import * as list from './list.js';
import { endOfDate } from '../platform/time.js';

/** @import { Network } from './network.js' */

/**
 * The network whose ids have no prefix.
 * @type {Network}
 */
export const MAIN_NETWORK = list.youtube;

/** @type {Network[]} */
export const OTHER_NETWORKS = Object.values(list).filter((network) => network !== MAIN_NETWORK);
export const NETWORKS = [MAIN_NETWORK, ...OTHER_NETWORKS];

const BY_NAME = new Map(NETWORKS.map((network) => [network.name, network]));

/** @param {string} name */
export function networkNamed(name) {
  return BY_NAME.get(name);
}

/** @param {string} id a post's */
export function isOnMainNetwork(id) {
  return !id.includes(':');
}

/**
 * @param {string} id of a stored post
 * @returns {Network}
 */
export function networkOf(id) {
  if (isOnMainNetwork(id)) return MAIN_NETWORK;
  return /** @type {Network} */ (BY_NAME.get(id.slice(0, id.indexOf(':'))));
}

/**
 * A post's id as its own network writes it.
 * @param {string} id
 */
export function withoutPrefix(id) {
  return id.slice(id.indexOf(':') + 1);
}

/** Every format of a post, with its label and its network. */
export const FORMATS = new Map(
  NETWORKS.flatMap((network) =>
    Object.entries(network.formats).map(([format, label]) => [format, { label, network }]),
  ),
);

/**
 * The changes in how views are counted that fall in a span of time, on the networks of some posts.
 * With no posts, those of the main network.
 * @param {string[]} ids
 * @param {number} from
 * @param {number} to
 */
export function countingChangesOf(ids, from, to) {
  const networks = ids.length > 0 ? new Set(ids.map(networkOf)) : [MAIN_NETWORK];
  return [...networks]
    .flatMap(({ countingChanges = [] }) => countingChanges)
    .filter((entry) => from < endOfDate(entry.to) && to >= Date.parse(entry.from));
}
