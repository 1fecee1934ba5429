import { parseVideo } from '../../campaign/links.js';
import { TIME_RULE, parseTime } from '../../campaign/time.js';
import { badEntries } from '../../problems.js';
import { problem } from '../reply-schemas.js';
import { closed, id } from '../request-schemas.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */

/** A request whose parts have passed their schemas. @typedef {FastifyRequest<{ Params: Record<string, string>, Querystring: Record<string, any>, Body: Buffer | undefined }>} Request */
/** @typedef {(app: import('fastify').FastifyInstance, services: import('../app.js').Services) => void} Routes */

/**
 * @typedef {object} Description
 * @property {string} tag
 * @property {string} summary
 * @property {Record<string, object>} [params] by default, a collection's id
 * @property {Record<string, object>} [query] a parameter that is not listed is an error, so a
 *   misspelt `dryRun` cannot store anything
 * @property {string[]} [required] query parameters
 * @property {object} [body] JSON
 * @property {boolean} [sheets] whether the body may be a sheet too
 * @property {boolean} [open] whether it needs no token
 * @property {Record<number, object | null>} replies null for one with no body
 */

const file = { schema: { type: 'string', format: 'binary' } };
export const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

/** @param {string} type */
export const fileOf = (type) => ({ content: { [type]: file } });

/**
 * Adds a route whose schemas both check its requests and make up /openapi.json.
 * @param {import('fastify').FastifyInstance} app
 * @param {`${'GET' | 'PUT' | 'POST' | 'DELETE'} /${string}`} line
 * @param {Description} description
 * @param {(request: Request, reply: FastifyReply) => unknown} handler
 */
export function route(
  app,
  line,
  { tag, summary, params = { id }, query, required, body, sheets, open = false, replies },
  handler,
) {
  const [method, url] = line.split(' ');
  const response = Object.entries(replies).map(([status, schema]) => [
    status,
    { description: summary, ...(schema ?? { type: 'null' }) },
  ]);
  const content = {
    'application/json': { schema: body },
    ...(sheets && {
      'text/csv': file,
      'text/tab-separated-values': file,
      'text/plain': file,
      [XLSX]: file,
    }),
  };
  app.route({
    method,
    url,
    config: /** @type {object} */ ({ open }),
    schema: {
      tags: [tag],
      summary,
      ...(open && { security: [] }),
      ...(url.includes(':') && { params: closed(params, Object.keys(params)) }),
      ...(query && { querystring: closed(query, required) }),
      ...(body && { body: { content } }),
      response: {
        ...Object.fromEntries(response),
        default: {
          description: 'An error',
          content: { 'application/problem+json': { schema: problem } },
        },
      },
    },
    handler: /** @type {import('fastify').RouteHandlerMethod} */ (handler),
  });
}

/** @type {(reply: FastifyReply, json: string) => string} */
export function sendJson(reply, json) {
  reply.header('content-type', 'application/json; charset=utf-8');
  return json;
}

/** @param {Request} request */
export const bytesOf = (request) => request.body ?? Buffer.alloc(0);

/** @type {(request: Request, name: string) => number | undefined} */
export function timeIn({ query }, name) {
  const value = query[name];
  // An unescaped + in a query arrives as a space.
  const time = value === undefined ? undefined : parseTime(value.replace(/ (?=\d\d:?\d\d$)/, '+'));
  if (time !== null) return time;
  throw badEntries('invalid_request', [
    { pointer: `?${name}`, value, reason: `${name} ${TIME_RULE}` },
  ]);
}

/** @param {Request} request */
export function videoIn({ params: { videoId } }) {
  const parsed = parseVideo(videoId);
  if ('id' in parsed) return parsed.id;
  throw badEntries('invalid_request', [
    { pointer: ':videoId', value: videoId, reason: parsed.reason },
  ]);
}
