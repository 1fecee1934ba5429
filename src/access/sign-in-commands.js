import { sharedState } from '../platform/db/shared-state.js';
import { waitOf, withFailure } from './attempts.js';
import { personTable } from './people-queries.js';
import { addSession, sessionTable } from './session-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { SharedState } from '../platform/db/shared-state.js' */
/** @import { Counter, Tally } from './attempts.js' */
/** @import { Session } from './session-queries.js' */

/** @type {SharedState<{ signIns?: Tally }>} */
const state = sharedState();

/** @type {(db: Queries) => Promise<Tally>} */
const loadTally = async (db) => (await state.read(db, 'signIns')).signIns ?? {};

/**
 * Milliseconds until an attempt will be heard.
 * @param {Queries} db
 * @param {Counter[]} counters
 * @param {number} now
 */
export async function signInWait(db, counters, now) {
  return waitOf(await loadTally(db), counters, now);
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
 * Right attempts pass through here too, so that simultaneous guesses cannot outrun the count. They
 * clear no count, since a stranger who saw a name's count fall would know that someone has it.
 * @param {Queries} tx
 * @param {{ counters: Counter[], admission: Admission | null, now: number }} attempt
 * @returns {Promise<{ wait: number, admitted?: true }>} the wait is 0 if the attempt counts
 */
export async function attemptSignIn(tx, { counters, admission, now }) {
  const tally = await loadTally(tx);
  const wait = waitOf(tally, counters, now);
  if (wait > 0) return { wait };
  if (admission && (await stillHolds(tx, admission))) {
    await addSession(tx, admission.session, now);
    return { wait, admitted: true };
  }
  await state.write(tx, { signIns: withFailure(tally, counters, now) });
  return { wait };
}

/**
 * @param {Queries} tx
 * @param {Pick<Session, 'secretHash'>} session
 */
export function signOut(tx, session) {
  return sessionTable.remove(tx, [session]);
}
