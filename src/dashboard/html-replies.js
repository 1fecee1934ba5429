import { bytesOf } from '../platform/http/requests.js';
import { closed } from '../platform/http/schemas.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */

/**
 * Whether a browser is navigating, as opposed to a program or a page's script.
 * @param {Pick<FastifyRequest, 'headers'>} request
 */
export function wantsPage({ headers }) {
  return headers.accept?.includes('text/html') ?? false;
}

/**
 * The stricter test, for the API's routes: some HTTP libraries ask for HTML by default, but
 * they take anything else too, and only browsers ask for XHTML.
 * @param {Pick<FastifyRequest, 'headers'>} request
 */
export function isNavigation(request) {
  const { accept = '' } = request.headers;
  return wantsPage(request) && (accept.includes('xhtml') || !/json|\*\/\*/.test(accept));
}

export const PAGE_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex, nofollow',
  'cache-control': 'no-store',
};

/**
 * @param {FastifyReply} reply
 * @param {string} html
 * @returns {FastifyReply}
 */
export function sendHtml(reply, html) {
  return reply.type('text/html; charset=utf-8').send(html);
}

/**
 * Unlike the API, a page ignores parameters that it does not know, since mail and chat tools add
 * their own to links.
 * @template {Record<string, object>} const Properties
 * @param {Properties} properties
 */
export function lenient(properties) {
  return /** @type {const} */ ({ ...closed(properties), additionalProperties: true });
}

/**
 * Those of a page's parameters that it knows, so that no others are carried on in its links.
 * @param {object} query
 * @param {object} known
 * @returns {Record<string, string | number | boolean>}
 */
export function knownIn(query, known) {
  return Object.fromEntries(Object.entries(query).filter(([name]) => Object.hasOwn(known, name)));
}

const MAX_FORM = 8 * 2 ** 10;

/**
 * The fields of a form that a browser has posted by itself.
 * @param {{ body: unknown }} request
 * @returns {Record<string, string | undefined>}
 */
export function fieldsOf(request) {
  return Object.fromEntries(new URLSearchParams(bytesOf(request).toString('utf8', 0, MAX_FORM)));
}

export const searchText = /** @type {const} */ ({ type: 'string', maxLength: 300 });
export const forAnyone = /** @type {const} */ ({ role: 'anyone' });
export const pageNumber = /** @type {const} */ ({ type: 'integer', minimum: 1, maximum: 1e6 });
