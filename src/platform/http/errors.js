import { STATUS_CODES } from 'node:http';
import { Problem } from '../problems.js';

/** @import { FastifyError, FastifyReply, FastifyRequest } from 'fastify' */

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];
const TYPE = 'application/problem+json; charset=utf-8';

/**
 * What the caller is told of any error. The cause of an internal one goes to the log alone.
 * @param {unknown} thrown
 * @param {FastifyRequest} request
 * @param {import('pino').Logger} log
 */
export function problemOf(thrown, request, log) {
  if (thrown instanceof Problem && thrown.code !== 'internal_error') return thrown;
  const error = /** @type {FastifyError} */ (thrown);
  if (error.statusCode === 404) return noSuchRoute(request);
  if (error.statusCode && error.statusCode < 500)
    return new Problem('invalid_request', `${error.message}.`);
  log.error(
    { err: error, method: request.method, route: request.routeOptions?.url },
    'A request failed.',
  );
  return new Problem('internal_error', 'The service has a fault. Its log has the cause.');
}

/** @param {FastifyRequest} request */
function noSuchRoute({ method }) {
  return new Problem(
    'route_not_found',
    `There is no ${method} at this path. /docs lists the routes.`,
  );
}

/**
 * Why no route took a request: its path is unknown, or has routes only for other methods.
 * @param {FastifyRequest} request
 * @param {FastifyReply} reply
 */
export function missedRoute(request, reply) {
  const { server, method, url } = request;
  const methods = METHODS.filter((method) => server.findRoute({ method, url }));
  // A route for files passes on a request for one that it lacks.
  if (methods.length === 0 || methods.includes(method)) return noSuchRoute(request);
  const allowed = methods.join(', ');
  reply.header('allow', allowed);
  return new Problem(
    'method_not_allowed',
    `This path takes ${allowed}, and not ${request.method}.`,
  );
}

/**
 * Sets a problem's status and headers.
 * @param {FastifyReply} reply
 * @param {Problem} problem
 */
export function headOfProblem(reply, problem) {
  const { retryAfter } = problem.extra;
  if (retryAfter) reply.header('retry-after', retryAfter);
  if (problem.code === 'unauthorized') reply.header('www-authenticate', 'Bearer');
  // Closing on a client that is still sending would reset the connection before it reads the
  // cause. Node discards the rest, for as long as the request's timeout allows.
  if (problem.code === 'too_large' || problem.code === 'overloaded')
    reply.removeHeader('connection');
  return reply.code(problem.status);
}

/**
 * @param {FastifyReply} reply
 * @param {Problem} problem
 */
export function sendProblem(reply, problem) {
  void headOfProblem(reply, problem).type(TYPE).send(JSON.stringify(problem));
}

/**
 * Answers what Node's parser refused before there was a request.
 * @param {Error & { code?: string, reason?: string }} error
 * @param {import('node:net').Socket} socket
 */
export function refuseConnection(error, socket) {
  const problem =
    error.code === 'ERR_HTTP_REQUEST_TIMEOUT'
      ? new Problem('request_timeout', 'The request did not arrive in time. Send it again.')
      : error.code === 'HPE_HEADER_OVERFLOW'
        ? new Problem('headers_too_large', 'The URL and headers together must be under 16 KB.')
        : new Problem(
            'invalid_request',
            `This is not valid HTTP/1.1: ${error.reason ?? error.message}.`,
          );
  if (socket.writable && error.code !== 'ECONNRESET') {
    const body = JSON.stringify(problem);
    const head = `content-type: ${TYPE}\r\ncontent-length: ${Buffer.byteLength(body)}\r\nconnection: close`;
    socket.write(
      `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}\r\n${head}\r\n\r\n${body}`,
    );
  }
  socket.destroy();
}
