// How wrong passwords and tokens are counted, and when they stop further attempts.
import { hash } from 'node:crypto';
import { nameKey } from '../platform/text.js';
import { MINUTE } from '../platform/time.js';

const WINDOW = 10 * MINUTE;
const MOST_FAILURES = 10;

/** Enough for the typos of an office, but not for trying a password on name after name. */
const MOST_FROM_ONE_ADDRESS = 100;

/** @typedef {{ key: string, most: number }} Counter one of the things that an attempt is counted against */
/** @typedef {Record<string, { failures: number, until: number }>} Tally by a counter's key */

/**
 * Addresses fall into 256 groups, which bounds both the tally and the guesses that any number of
 * addresses can make.
 * @param {string} address
 */
function groupOf(address) {
  // Some proxies add the client's port.
  const bare = address.replace(/^([\d.]+|\[.*\]):\d+$/, '$1');
  return hash('sha256', bare).slice(0, 2);
}

/**
 * A name is counted whether or not anyone has it, so a refusal does not tell which names exist. Names
 * fall into 4,096 groups, which bounds the tally and keeps what was typed out of the store.
 * @param {string} name as typed
 * @param {string} address
 * @returns {Counter[]}
 */
export function countersOfStranger(name, address) {
  return [
    { key: `name ${hash('sha256', nameKey(name)).slice(0, 3)}`, most: MOST_FAILURES },
    { key: `address ${groupOf(address)}`, most: MOST_FROM_ONE_ADDRESS },
  ];
}

/**
 * The browsers in which a person has signed in before are counted apart, so that no stranger's
 * guesses can keep that person out.
 * @param {{ id: string }} person
 * @returns {Counter[]}
 */
export function countersOfKnownBrowser({ id }) {
  return [{ key: `person ${id}`, most: MOST_FAILURES }];
}

/**
 * A token names no account, so only its address can be counted.
 * @param {string} address
 * @returns {Counter[]}
 */
export function countersOfToken(address) {
  return [{ key: `token ${groupOf(address)}`, most: MOST_FAILURES }];
}

/** @type {(entry: Tally[string], now: number) => boolean} A later end was set by a clock that ran ahead. */
const isCurrent = ({ until }, now) => until > now && until <= now + WINDOW + MINUTE;

/**
 * Milliseconds until an attempt will be heard.
 * @param {Tally} tally
 * @param {Counter[]} counters
 * @param {number} now
 */
export function waitOf(tally, counters, now) {
  const waits = counters.map(({ key, most }) => {
    const entry = tally[key];
    return entry && isCurrent(entry, now) && entry.failures >= most ? entry.until - now : 0;
  });
  return Math.max(...waits);
}

/**
 * The tally after one more failure, without the counts that have lapsed.
 * @param {Tally} tally
 * @param {Counter[]} counters
 * @param {number} now
 * @returns {Tally}
 */
export function withFailure(tally, counters, now) {
  const current = Object.fromEntries(
    Object.entries(tally).filter(([, entry]) => isCurrent(entry, now)),
  );
  for (const { key } of counters) {
    const { failures, until } = current[key] ?? { failures: 0, until: now + WINDOW };
    current[key] = { failures: failures + 1, until };
  }
  return current;
}
