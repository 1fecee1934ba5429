import { createHmac } from 'node:crypto';
import { fastifyCookie } from '@fastify/cookie';
import { DAY, SECOND } from '../platform/time.js';
import { API_TOKEN_HOLDER } from './roles.js';
import { hashOfSecret, newSecret } from './secrets.js';
import { findSession } from './session-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Caller } from './roles.js' */
/** @import { Session } from './session-queries.js' */

const SESSION_MS = 7 * DAY;

/**
 * The sign-in cookie is a secret that is looked up for each request, so ending a session is immediate.
 * @param {{ apiToken: string | null, publicUrl: string | null }} config
 * @param {Queries} db
 * @param {() => number} now
 */
export function createSessions({ apiToken, publicUrl }, db, now) {
  const secure = publicUrl?.startsWith('https:') ?? false;
  // The prefix stops a neighbouring subdomain from planting a cookie of this name.
  const name = `${secure ? '__Host-' : ''}influencer-stats`;

  /** @type {(value: string, ms: number) => string} */
  const cookieOf = (value, ms) =>
    fastifyCookie.serialize(name, value, {
      path: '/',
      httpOnly: true,
      sameSite: 'lax',
      secure,
      maxAge: ms / SECOND,
    });

  /** @param {string} [header] a request's Cookie */
  const secretIn = (header = '') => fastifyCookie.parse(header)[name];

  /**
   * A new API_TOKEN ends the old one's sessions. Keyed by the cookie, the mark gives no way to guess it.
   * @param {string} secret
   */
  const markOf = (secret) =>
    apiToken && createHmac('sha256', secret).update(apiToken).digest('hex');

  return {
    secretIn,
    noCookie: () => cookieOf('', 0),

    /**
     * A session that is yet to be stored, and its cookie.
     * @param {{ id: string } | null} person null for the holder of API_TOKEN
     * @returns {{ session: Session, cookie: string }}
     */
    draft(person) {
      const { secret, secretHash } = newSecret();
      return {
        session: {
          secretHash,
          owner: person?.id ?? API_TOKEN_HOLDER.name,
          tokenMark: person ? null : markOf(secret),
          expiresAt: now() + SESSION_MS,
        },
        cookie: cookieOf(secret, SESSION_MS),
      };
    },

    /**
     * @param {string | undefined} header a request's Cookie
     * @returns {Promise<Caller | null>}
     */
    async callerOf(header) {
      const secret = secretIn(header);
      const found = secret && (await findSession(db, hashOfSecret(secret), now()));
      if (!secret || !found) return null;
      if (found.name !== null) return { name: found.name, role: found.role, via: 'session' };
      const sameToken = found.tokenMark !== null && found.tokenMark === markOf(secret);
      return sameToken ? { ...API_TOKEN_HOLDER, via: 'session' } : null;
    },
  };
}
