import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { REFUSALS } from './refusals.js';

/** @import { FastifyReply } from 'fastify' */

const JSON_TYPE = 'application/json; charset=UTF-8';
const LIST_START = '{"kind":"youtube#videoListResponse","items":[';
const LONGEST_HANG_MS = 600_000;
const OVERSIZE_CHUNKS = Array(1024).fill(Buffer.alloc(64 * 1024, ' '));

/**
 * @param {FastifyReply} reply
 * @param {number} code
 * @param {string} text
 * @param {string} [type]
 */
function sendText(reply, code, text, type = JSON_TYPE) {
  const { 'accept-encoding': encodings, 'user-agent': agent } = reply.request.headers;
  reply.code(code).header('content-type', type);
  // Like Google, compress only when the user agent says gzip too.
  if (encodings?.includes('gzip') && agent?.includes('gzip')) {
    reply.header('content-encoding', 'gzip').send(gzipSync(text, { level: 1 }));
  } else {
    reply.send(text);
  }
  return code;
}

/**
 * @param {FastifyReply} reply
 * @param {{ code: number, body: unknown }} answer
 */
export function sendJson(reply, { code, body }) {
  return sendText(reply, code, JSON.stringify(body));
}

/**
 * @param {FastifyReply} reply
 * @param {number} code
 * @param {string} title
 */
function sendPage(reply, code, title) {
  const page = `<!DOCTYPE html><html lang="en"><title>${title}</title><p>${title}</p></html>`;
  return sendText(reply, code, page, 'text/html; charset=UTF-8');
}

/**
 * Answers a request in its own way, and returns the status it sent, if any.
 * @typedef {(reply: FastifyReply) => number | null} SendFault
 */

/**
 * A fault for each of an API's refusals, and those that can befall any API on the way.
 * @param {Record<string, { code: number, body: unknown }>} refusals
 * @param {string} listStart how a good reply begins, up to its first item
 * @returns {Record<string, SendFault>}
 */
export function createFaults(refusals, listStart) {
  return {
    ...Object.fromEntries(
      Object.entries(refusals).map(([kind, refusal]) => [
        kind,
        (/** @type {FastifyReply} */ reply) => sendJson(reply, refusal),
      ]),
    ),
    bad_gateway: (reply) => sendPage(reply, 502, 'Error 502 (Server Error)'),
    html: (reply) => sendPage(reply, 200, 'Sign in to this network'),
    not_a_list: (reply) => sendJson(reply, { code: 200, body: { status: 'ok', items: [] } }),
    hang(reply) {
      reply.hijack().raw.setTimeout(LONGEST_HANG_MS, () => reply.raw.destroy());
      return null;
    },
    reset(reply) {
      reply.hijack().request.socket.resetAndDestroy();
      return null;
    },
    truncated(reply) {
      const { raw } = reply.hijack();
      raw.writeHead(200, { 'content-type': JSON_TYPE, 'content-length': listStart.length + 1000 });
      raw.write(listStart, () => raw.destroy());
      return 200;
    },
    oversize(reply) {
      reply.type(JSON_TYPE).send(Readable.from([listStart, ...OVERSIZE_CHUNKS, ']}']));
      return 200;
    },
  };
}

export const FAULTS = createFaults(REFUSALS, LIST_START);
