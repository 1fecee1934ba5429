// Pooled connections to one API, with a bound on each call's time and on each reply's size.
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { openDispatcher } from '../platform/http/dispatcher.js';
import { UpstreamError } from './failures.js';

/** @import { Dispatcher } from 'undici' */
/** @import { ProxySettings } from '../platform/http/dispatcher.js' */

/**
 * @typedef {object} ConnectionLimits
 * @property {ProxySettings} [proxy]
 * @property {number} [deadlineMs] for the whole call, from queueing to the last byte
 * @property {number} [maxBytes] of a reply, both as sent and inflated
 * @property {number} [connections]
 */

/** @typedef {(kind: 'timeout' | 'network' | 'bad_reply', detail: string) => UpstreamError} Fail */

const inflate = promisify(gunzip);

/**
 * @param {string} uri what every path follows
 * @param {ConnectionLimits & { failure: Fail, scrub: (text: string) => string }} options `scrub` takes
 *   secrets out of a text
 */
export function connect(uri, options) {
  const { failure, scrub, proxy = {}, deadlineMs = 10_000, connections = 24 } = options;
  const { maxBytes = 2 * 2 ** 20 } = options;
  const target = new URL(uri);
  const basePath = target.pathname.replace(/\/+$/, '');
  const dispatcher = openDispatcher(target, { proxy, connections, deadlineMs });
  const closedError = () => failure('network', 'the client was closed');

  /** @type {Set<AbortController>} */
  const inFlight = new Set();
  let closed = false;

  /**
   * The original is not kept as `cause`: loggers print causes, and it isn't scrubbed.
   * @param {unknown} error
   */
  function explain(error) {
    if (error instanceof UpstreamError) return error;
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    const timedOut = /^UND_ERR_\w+_TIMEOUT$/.test(String(code));
    return failure(timedOut ? 'timeout' : 'network', scrub(message || String(code)));
  }

  /** @type {<Result>(work: (signal: AbortSignal) => Promise<Result>) => Promise<Result>} */
  async function withinDeadline(work) {
    if (closed) throw closedError();
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => {
      controller.abort(failure('timeout', `no whole reply in ${deadlineMs} ms`));
    }, deadlineMs);
    inFlight.add(controller);
    try {
      return await new Promise((resolve, reject) => {
        // undici doesn't reject an aborted request that is still waiting for a connection.
        signal.addEventListener('abort', () => reject(signal.reason));
        work(signal).then(resolve, reject);
      });
    } catch (error) {
      throw explain(error);
    } finally {
      clearTimeout(timer);
      inFlight.delete(controller);
    }
  }

  return {
    /**
     * One attempt. It resolves whatever the status, and rejects with an UpstreamError.
     * @param {string} path
     * @param {Record<string, string>} [headers]
     */
    get: (path, headers) =>
      withinDeadline(async (signal) => {
        const reply = await dispatcher.request({
          origin: target.origin,
          path: basePath + path,
          method: 'GET',
          headers: { accept: 'application/json', 'accept-encoding': 'gzip', ...headers },
          signal,
        });
        const reading = readBody(reply, maxBytes, failure);
        return {
          status: reply.statusCode,
          headers: reply.headers,
          date: Date.parse(String(reply.headers.date)) || null,
          // A refusal's status still says what failed when its body can't be read.
          body: await (reply.statusCode === 200 ? reading : reading.catch(() => '')),
        };
      }),

    isClosed: () => closed,

    /** Rejects the calls in flight and drops the connections. */
    async close() {
      if (closed) return;
      closed = true;
      for (const controller of inFlight) controller.abort(closedError());
      await dispatcher.destroy();
    },
  };
}

/**
 * @param {Dispatcher.ResponseData} reply
 * @param {number} maxBytes
 * @param {Fail} failure
 */
async function readBody({ headers, body }, maxBytes, failure) {
  const tooLarge = () => failure('bad_reply', `it is larger than ${maxBytes} bytes`);
  const chunks = [];
  let size = 0;
  // Leaving the loop early destroys the body, which frees its place in the pool.
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks, size);
  if (!/gzip/i.test(String(headers['content-encoding']))) return bytes.toString();
  try {
    return (await inflate(bytes, { maxOutputLength: maxBytes })).toString();
  } catch (error) {
    throw error instanceof RangeError
      ? tooLarge()
      : failure('bad_reply', 'its gzip data is broken');
  }
}
