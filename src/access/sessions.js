import { createHmac } from 'node:crypto';
import { fastifyCookie } from '@fastify/cookie';
import { DAY, SECOND } from '../platform/time.js';
import { API_TOKEN_HOLDER } from './roles.js';
import { hashOfSecret, newSecret } from './secrets.js';
import { findSession } from './session-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Person, Token } from './people.js' */
/** @import { Caller } from './roles.js' */
/** @import { Session } from './session-queries.js' */

/** @typedef {{ session: Session, cookies: string[] }} Draft a session that is yet to be stored */

const SESSION_MS = 7 * DAY;
const KNOWN_BROWSER_MS = 365 * DAY;

/**
 * What shows that a browser has had this person's password. It opens nothing: it only has that
 * browser's wrong guesses counted apart from strangers'. It is keyed by the stored hash, whose salt is
 * secret, so it cannot be forged, tells nothing of the password, and lapses when that changes.
 * @param {Person} person
 */
const proofOf = ({ passwordHash }) =>
  createHmac('sha256', String(passwordHash)).update('known browser').digest('base64url');

/**
 * The sign-in cookie is a secret that is looked up for each request, so ending a session is immediate.
 * @param {{ apiToken: string | null, publicUrl: string | null }} config
 * @param {Queries} db
 * @param {() => number} now
 */
export function createSessions({ apiToken, publicUrl }, db, now) {
  const secure = publicUrl?.startsWith('https:') ?? false;
  // The prefix stops a neighbouring subdomain from planting a cookie of this name.
  const sessionCookie = `${secure ? '__Host-' : ''}influencer-stats`;
  const browserCookie = `${sessionCookie}-browser`;

  /** @type {(name: string, value: string, ms: number) => string} */
  const cookieOf = (name, value, ms) =>
    fastifyCookie.serialize(name, value, {
      path: '/',
      httpOnly: true,
      sameSite: 'lax',
      secure,
      maxAge: ms / SECOND,
    });

  /** @param {string} [header] a request's Cookie */
  const secretIn = (header = '') => fastifyCookie.parse(header)[sessionCookie];

  /**
   * A new API_TOKEN ends the old one's sessions. Keyed by the cookie, the mark gives no way to guess it.
   * @param {string} secret
   */
  const markOf = (secret) =>
    apiToken && createHmac('sha256', secret).update(apiToken).digest('hex');

  /** @type {(owner: string) => Draft} */
  function draft(owner) {
    const { secret, secretHash } = newSecret();
    const tokenMark = owner === API_TOKEN_HOLDER.name ? markOf(secret) : null;
    return {
      session: { secretHash, owner, tokenMark, expiresAt: now() + SESSION_MS },
      cookies: [cookieOf(sessionCookie, secret, SESSION_MS)],
    };
  }

  return {
    secretIn,
    noCookie: () => cookieOf(sessionCookie, '', 0),

    /** @param {Token | null} token null for API_TOKEN */
    draftForToken: (token) => draft(token?.id ?? API_TOKEN_HOLDER.name),

    /** @type {(person: Person) => Draft} */
    draftForPerson(person) {
      const { session, cookies } = draft(person.id);
      const known = cookieOf(browserCookie, proofOf(person), KNOWN_BROWSER_MS);
      return { session, cookies: [...cookies, known] };
    },

    /**
     * Whether the person has signed in from this browser with their present password.
     * @param {string | undefined} header a request's Cookie
     * @param {Person} person
     */
    isKnownBrowser(header, person) {
      const offered = fastifyCookie.parse(header ?? '')[browserCookie];
      if (!offered || !person.passwordHash) return false;
      // Comparing hashes keeps the time taken from telling how much of it was right.
      return hashOfSecret(offered) === hashOfSecret(proofOf(person));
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
