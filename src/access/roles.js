/** Each can do all that those before it can. */
export const ROLES = /** @type {const} */ (['viewer', 'editor', 'admin']);

/** @typedef {(typeof ROLES)[number]} Role */

/**
 * Who sent a request, and how that is known. `name` is what the trail calls them.
 * @typedef {{ name: string, role: Role, via: 'loopback' | 'token' | 'session' }} Caller
 */

/** @type {Caller} */
export const LOCAL = { name: 'local', role: 'admin', via: 'loopback' };

/** @type {Caller} */
export const API_TOKEN_HOLDER = { name: 'api-token', role: 'admin', via: 'token' };

/** In the trail, these stand for no person and no stored token. */
export const RESERVED_NAMES = [LOCAL.name, API_TOKEN_HOLDER.name, 'service'];

/**
 * @param {Pick<Caller, 'role'>} caller
 * @param {Role} needed
 */
export function hasRole({ role }, needed) {
  return role === 'admin' || ROLES.indexOf(role) >= ROLES.indexOf(needed);
}
