// The networks that are read. The tracker has one engine for each way of reading, and each engine
// keeps the budget of one network.
import { MAIN_NETWORK, OTHER_NETWORKS } from './networks.js';

/** @import { AccountReader, Accounts, IdReader, Network } from './network.js' */

export const { idsPerCall, quota, filterFor } = /** @type {IdReader} */ (MAIN_NETWORK.reader);

const [byAccount, another] = OTHER_NETWORKS.filter(({ reader }) => reader);
if (another)
  throw new Error(`${another.name} has a reader, but tracking/accounts/ keeps only one budget.`);

/** The network whose posts are read through their accounts. */
export const ACCOUNT_NETWORK =
  /** @type {Network & { accounts: Accounts, reader: AccountReader }} */ (byAccount);

/**
 * A text that a post must contain, as its network's reader would give it back.
 * @param {Network} network
 * @param {string} text
 */
export function asReadOn({ reader }, text) {
  return reader?.by === 'account' ? reader.asInCaption(text) : text;
}
