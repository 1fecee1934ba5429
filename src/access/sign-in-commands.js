import { hash } from 'node:crypto';
import { sharedState } from '../platform/db/shared-state.js';
import { MINUTE } from '../platform/time.js';
import { personTable } from './people-queries.js';
import { addSession, sessionTable } from './session-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { SharedState } from '../platform/db/shared-state.js' */
/** @import { Session } from './session-queries.js' */

const MAX_FAILURES = 10;
const FAILURE_WINDOW = 10 * MINUTE;

/** @typedef {Record<string, { failures: number, until: number }>} Tally */

/**
 * Addresses fall into 256 groups, which bounds both the stored row and the guesses that any
 * number of addresses can make.
 * @param {string} address
 */
export function groupOf(address) {
  // Some proxies add the client's port.
  const bare = address.replace(/^([\d.]+|\[.*\]):\d+$/, '$1');
  return hash('sha256', bare).slice(0, 2);
}

/** @type {SharedState<{ signIns?: Tally }>} */
const state = sharedState();

/** @type {(db: Queries) => Promise<Tally>} */
const loadTally = async (db) => (await state.read(db, 'signIns')).signIns ?? {};

/** @type {(entry: Tally[string] | undefined, now: number) => number} */
function waitOf(entry, now) {
  const wait = entry && entry.failures >= MAX_FAILURES ? Math.max(0, entry.until - now) : 0;
  // A longer one was set by a clock that ran ahead.
  return wait > FAILURE_WINDOW + MINUTE ? 0 : wait;
}

/**
 * Milliseconds until the group may try again.
 * @param {Queries} db
 * @param {string} group
 * @param {number} now
 */
export async function signInWait(db, group, now) {
  return waitOf((await loadTally(db))[group], now);
}

/**
 * What a right token or password earns. `passwordHash` is the one that it was checked against.
 * @typedef {{ session: Session, passwordHash?: string | null }} Admission
 */

/** @type {(tx: Queries, admission: Admission) => Promise<boolean>} false if the password has changed since */
async function stillHolds(tx, { session, passwordHash }) {
  if (!passwordHash) return true;
  const [person] = await personTable.get(tx, [{ id: session.owner }]);
  return person?.passwordHash === passwordHash;
}

/**
 * Right attempts pass through here too, so that simultaneous guesses cannot outrun the count.
 * @param {Queries} tx
 * @param {{ group: string, admission?: Admission, now: number }} attempt
 * @returns {Promise<{ wait: number, admitted?: true }>} the wait is 0 if the attempt counts
 */
export async function attemptSignIn(tx, { group, admission, now }) {
  const tally = await loadTally(tx);
  const wait = waitOf(tally[group], now);
  if (wait > 0) return { wait };
  if (admission && (await stillHolds(tx, admission))) {
    await addSession(tx, admission.session, now);
    return { wait, admitted: true };
  }
  const current = Object.fromEntries(
    Object.entries(tally).filter(
      ([, { until }]) => until > now && until <= now + FAILURE_WINDOW + MINUTE,
    ),
  );
  current[group] ??= { failures: 0, until: now + FAILURE_WINDOW };
  current[group].failures++;
  await state.write(tx, { signIns: current });
  return { wait };
}

/**
 * @param {Queries} tx
 * @param {Pick<Session, 'secretHash'>} session
 */
export function signOut(tx, session) {
  return sessionTable.remove(tx, [session]);
}
