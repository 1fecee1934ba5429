// The accounts that a deal's terms name, such as its channel.
import { NETWORKS } from './networks.js';

/** @import { Accounts, Network } from './network.js' */

/** @typedef {Partial<Record<Accounts['term'], string>>} Naming */

/** The networks on which a deal can name an account. */
export const WITH_ACCOUNTS = /** @type {(Network & { accounts: Accounts })[]} */ (
  NETWORKS.filter(({ accounts }) => accounts)
);

/**
 * How the accounts are written that a term names.
 * @param {string} term
 */
export function accountsOfTerm(term) {
  return /** @type {Accounts} */ (
    WITH_ACCOUNTS.find(({ accounts }) => accounts.term === term)?.accounts
  );
}

/**
 * The key of the account that some terms name on a network.
 * @param {Naming} terms
 * @param {Network} network
 */
export function accountKeyOn(terms, { accounts }) {
  const account = accounts && terms[accounts.term];
  return account && accounts.keyOf(account);
}

/**
 * A key for each account that some terms name. No two networks share one.
 * @param {Naming} terms
 */
export function accountKeysOf(terms) {
  return WITH_ACCOUNTS.flatMap((network) => {
    const key = accountKeyOn(terms, network);
    return key ? `${network.name} ${key}` : [];
  });
}

/**
 * Only the terms that name accounts.
 * @param {Naming} terms
 * @returns {Naming}
 */
export function accountTermsOf(terms) {
  return Object.fromEntries(WITH_ACCOUNTS.map(({ accounts: { term } }) => [term, terms[term]]));
}
