import { Problem } from '../platform/problems.js';
import { isPlainText, nameKey } from '../platform/text.js';
import { DAY, iso, isoOrNull } from '../platform/time.js';
import { RESERVED_NAMES } from './roles.js';
import { newSecret } from './secrets.js';

/** @import { Role } from './roles.js' */

/**
 * @typedef {object} Person
 * @property {string} id
 * @property {string} name
 * @property {string} nameKey
 * @property {Role} role
 * @property {string | null} passwordHash null until they have chosen one
 * @property {string | null} linkHash of the one-time link by which they choose a password
 * @property {number | null} linkExpiresAt
 * @property {number} createdAt
 */

/** @typedef {{ id: string, name: string, role: Role, secretHash: string, createdAt: number }} Token */
/** @typedef {{ linkHash: string, linkExpiresAt: number }} PasswordLink */

/** Tells a stored token from API_TOKEN, and lets a scanner find one that has leaked. */
export const TOKEN_PREFIX = 'ist_';
export const LONGEST_NAME = 100;
export const LINK_DAYS = 7;

/** Of people, and of tokens. */
export const MOST_OF_EACH = 1000;

/** @param {string} typed */
export const tidyName = (typed) => typed.trim().replace(/\s+/g, ' ');

/**
 * Why a person or a token cannot have this name, if they cannot.
 * @param {string} name tidied
 */
export function faultOfName(name) {
  if (!/[\p{L}\p{N}]/u.test(name) || /\p{Cc}/u.test(name) || !isPlainText(name, LONGEST_NAME))
    return `a name is up to ${LONGEST_NAME} characters of plain text, with a letter or a digit`;
  if (RESERVED_NAMES.includes(nameKey(name)))
    return `the trail uses ${RESERVED_NAMES.join(', ')} for itself; choose another name`;
}

/**
 * @param {string} origin
 * @param {number} now
 * @returns {{ link: PasswordLink, url: string }}
 */
export function newPasswordLink(origin, now) {
  const { secret, secretHash } = newSecret();
  return {
    link: { linkHash: secretHash, linkExpiresAt: now + LINK_DAYS * DAY },
    url: `${origin}/welcome/${secret}`,
  };
}

export function deadLink() {
  return new Problem(
    'link_not_found',
    'It has been used, has expired, or was not copied in full. If you have chosen your password, sign in. If not, ask an admin for a new link.',
  );
}

/** @param {Person} person */
export function showPerson({ id, name, role, passwordHash, linkExpiresAt, createdAt }) {
  return {
    id,
    name,
    role,
    hasPassword: passwordHash !== null,
    linkExpiresAt: isoOrNull(linkExpiresAt),
    createdAt: iso(createdAt),
  };
}

/** @param {Token} token */
export function showToken({ id, name, role, createdAt }) {
  return { id, name, role, createdAt: iso(createdAt) };
}
