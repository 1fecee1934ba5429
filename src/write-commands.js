import { claimCollection, claimPending, releaseClaims } from './store/claims.js';
import { recordDeliveries } from './store/deliveries.js';
import { editCollection } from './store/edit-collections.js';
import { importReadings, removeReading } from './store/import-readings.js';
import { addShare, revokeShare } from './store/shares.js';
import { attemptSignIn } from './store/sign-ins.js';
import { tidy } from './store/tidy.js';
import {
  bookCall,
  holdLease,
  recordFailure,
  recordReply,
  releaseLease,
  replan,
} from './tracking/commands.js';

/** Every write there is. Arguments and results cross processes as JSON. */
export const commands = {
  editCollection,
  importReadings,
  removeReading,
  claimCollection,
  claimPending,
  releaseClaims,
  holdLease,
  releaseLease,
  replan,
  bookCall,
  recordReply,
  recordFailure,
  recordDeliveries,
  tidy,
  addShare,
  revokeShare,
  attemptSignIn,
};

/**
 * @template C
 * @typedef {C extends import('./store/commit.js').Bulk<infer Args, infer Result> ? { args: Args, result: Result }
 *   : C extends (tx: any, args: infer Args) => Promise<infer Result> ? { args: Args, result: Result } : never} Signature
 */

/**
 * Resolves once the write is on disk and every worker has dropped what it outdates.
 * @typedef {<Name extends keyof typeof commands>(name: Name, args: Signature<(typeof commands)[Name]>['args'])
 *   => Promise<Signature<(typeof commands)[Name]>['result']>} Write
 */
