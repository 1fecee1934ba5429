import { timingSafeEqual } from 'node:crypto';
import { isLoopback } from '../platform/http/addresses.js';
import { Problem } from '../platform/problems.js';
import { TOKEN_PREFIX } from './people.js';
import { API_TOKEN_HOLDER, LOCAL, hasRole } from './roles.js';
import { keepRoster } from './roster.js';
import { createSessions } from './sessions.js';

/** @import { IncomingHttpHeaders } from 'node:http' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Caller, Role } from './roles.js' */
/** @import { Roster } from './roster.js' */

/** @typedef {ReturnType<typeof createAccess>} Access */

/**
 * Who makes a change, and when.
 * @typedef {{ by: string, now: number }} Author
 */

/** @typedef {(request: { caller: Caller }) => Author} AuthorOf */

const SAFE_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
const COMPARED_BYTES = 128;

/**
 * Compares in whole blocks, so that the time taken tells nothing of the token, nor of its exact size.
 * @param {string} token
 * @returns {(offered: string) => boolean}
 */
function matcherOf(token) {
  const size = Math.ceil(Buffer.byteLength(token) / COMPARED_BYTES) * COMPARED_BYTES;
  const [expected, scratch] = [Buffer.alloc(size), Buffer.alloc(size)];
  expected.write(token);
  return (offered) => {
    const length = scratch.write(offered);
    const same = timingSafeEqual(expected, scratch);
    for (let index = 0; index < length; index++) scratch[index] = 0;
    return same && offered.length === token.length;
  };
}

/** @param {string | undefined} authorization */
const bearerIn = (authorization) =>
  authorization !== undefined &&
  (authorization.startsWith('Bearer ') || /^bearer /i.test(authorization))
    ? authorization.slice(7).trimStart()
    : undefined;

/** @typedef {{ host: string, publicUrl: string | null, trustProxy: number | string[] }} Exposure */

/**
 * The setting which says that others can reach the service, in words, if there is one.
 * @param {Exposure} config
 */
export function reachableFromOutside({ host, publicUrl, trustProxy }) {
  if (trustProxy) return 'TRUST_PROXY is set';
  if (!isLoopback(host)) return `HOST is ${host}`;
  return publicUrl && !isLoopback(new URL(publicUrl).hostname)
    ? `PUBLIC_URL is ${publicUrl}`
    : null;
}

/** @param {IncomingHttpHeaders} headers */
export function isForwarded(headers) {
  return headers.forwarded !== undefined || headers['x-forwarded-for'] !== undefined;
}

/**
 * Who may do what. Fastify's hook and the fast lane both ask this.
 * @param {Exposure & { apiToken: string | null }} config
 * @param {Queries} db
 * @param {() => number} now
 */
export function createAccess(config, db, now) {
  const { apiToken, publicUrl } = config;
  const sessions = createSessions(config, db, now);
  const roster = keepRoster(db);
  const isToken = apiToken === null ? () => false : matcherOf(apiToken);
  const canBeOpen = apiToken === null && reachableFromOutside(config) === null;
  /** @type {string | undefined} */
  let lastOwnHost;

  /**
   * Whether nobody needs to sign in.
   * @param {Roster | undefined} known
   */
  const isOpen = (known) => canBeOpen && known?.hasPeople === false;

  /**
   * A page on another site can point its own name at 127.0.0.1, but cannot fake the Host.
   * @param {string | undefined} host
   */
  function isOwnHost(host) {
    if (host === lastOwnHost || host === undefined) return true;
    const name = host.replace(/:\d*$/, '').toLowerCase();
    if (!isLoopback(name)) return false;
    lastOwnHost = host;
    return true;
  }

  /** @param {IncomingHttpHeaders} headers */
  function isCrossSite({ 'sec-fetch-site': site, origin, host }) {
    if (site !== undefined) return site !== 'same-origin' && site !== 'none';
    return (
      origin !== undefined &&
      origin !== publicUrl &&
      URL.parse(origin)?.host !== host?.toLowerCase()
    );
  }

  /**
   * The caller, if that can be told without the store. Any caller may read.
   * @param {string | undefined} host
   * @param {string | undefined} authorization
   * @param {boolean} forwarded whether a proxy has passed the request on
   * @returns {Caller | undefined}
   */
  function callerAtOnce(host, authorization, forwarded, known = roster.current) {
    const secret = bearerIn(authorization);
    // A revoked token is refused even where none is needed.
    if (secret?.startsWith(TOKEN_PREFIX))
      return known?.holderOf(secret) ?? (isToken(secret) ? API_TOKEN_HOLDER : undefined);
    if (secret !== undefined && isToken(secret)) return API_TOKEN_HOLDER;
    return isOpen(known) && !forwarded && isOwnHost(host) ? LOCAL : undefined;
  }

  return {
    callerAtOnce,
    isToken,
    sessions,
    roster,
    isOpen: async () => isOpen(await roster.load()),
    /** False while the roster is being read again. */
    isKnownToBeOpen: () => isOpen(roster.current),

    /** @type {AuthorOf} of a write that has been let in */
    author: ({ caller }) => ({ by: caller.name, now: now() }),

    /**
     * @param {IncomingHttpHeaders} headers
     * @returns {Promise<Caller | null>}
     */
    async lookUp(headers) {
      const { host, authorization, cookie } = headers;
      const caller = callerAtOnce(host, authorization, isForwarded(headers), await roster.load());
      // A token that is wrong or revoked is refused, whatever cookie comes with it.
      return caller ?? (bearerIn(authorization) === undefined ? sessions.callerOf(cookie) : null);
    },

    /**
     * @param {{ method: string, headers: IncomingHttpHeaders }} request
     * @param {Caller | null} caller
     * @param {Role | 'anyone'} role what the route needs
     * @returns {Problem | undefined}
     */
    refusalOf({ method, headers }, caller, role) {
      if (!caller && isOpen(roster.current) && !isOwnHost(headers.host)) {
        return new Problem(
          'foreign_host',
          'Without API_TOKEN only localhost is served. Use localhost, or set API_TOKEN and PUBLIC_URL.',
        );
      }
      if (!caller && isOpen(roster.current) && isForwarded(headers)) {
        return new Problem(
          'behind_proxy',
          'This request came through a proxy, and nobody has to sign in yet. Make the first admin with "influencer-stats admin <name>", or set API_TOKEN.',
        );
      }
      if (role !== 'anyone') {
        if (!caller) {
          return new Problem(
            'unauthorized',
            'Send the value of API_TOKEN, or a token that an admin made, in the header "Authorization: Bearer <token>".',
          );
        }
        if (!hasRole(caller, role)) {
          return new Problem(
            'forbidden',
            `This needs the ${role} role, and “${caller.name}” has the ${caller.role} role. Ask an admin.`,
          );
        }
      }
      // A browser sends a bearer token only when a script that holds it asks it to.
      if (SAFE_METHODS.has(method) || caller?.via === 'token' || !isCrossSite(headers)) return;
      return new Problem(
        'cross_site',
        'A page on another site cannot change anything here. Use this service’s own pages, or call it from a program.',
      );
    },
  };
}
