import { Problem, overloaded } from '../problems.js';

/** @typedef {{ bytes: number, refusal: string }} BodyLimit */

export const MAX_BODY = 10 * 2 ** 20;
const MAX_HELD = 128 * 2 ** 20;

/** Bodies this small are bounded well enough by the number of connections. */
const UNCOUNTED = 16 * 2 ** 10;

/** @type {BodyLimit} */
const USUAL_LIMIT = {
  bytes: MAX_BODY,
  refusal: `A body can be at most ${MAX_BODY / 2 ** 20} MB. Send it in parts.`,
};

/**
 * Gathers a body. Past the usual limit it goes straight into one buffer, as joining the chunks at
 * the end would hold it twice. That buffer takes memory only as it is filled.
 * @param {number} most bytes
 */
function createGatherer(most) {
  /** @type {Buffer[]} */
  let chunks = [];
  /** @type {Buffer | undefined} */
  let large;
  let filled = 0;
  return {
    /** @type {(chunk: Buffer, size: number) => void} `size` is that of all so far */
    add(chunk, size) {
      chunks.push(chunk);
      if (size <= MAX_BODY) return;
      large ??= Buffer.allocUnsafeSlow(most);
      for (const one of chunks) filled += one.copy(large, filled);
      chunks = [];
    },
    bytes: () =>
      large?.subarray(0, filled) ?? (chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)),
  };
}

/**
 * A Fastify body parser that gives bytes, whatever the content type, and bounds what all the
 * requests of a worker hold together. A route may name its own `bodyLimit` in its config. Such routes
 * are counted apart, so that one large file turns no other request away.
 * @returns {import('fastify').FastifyContentTypeParser}
 */
export function createBodyReader() {
  const usual = { bytes: 0 };
  const apart = { bytes: 0 };
  /** @type {(request: import('fastify').FastifyRequest, stream: import('node:http').IncomingMessage, done: (error: Error | null, body?: Buffer) => void) => void} */
  return (request, stream, done) => {
    const declared = Number(request.headers['content-length']);
    // Fastify makes `routeOptions` anew each time, which a small write would notice.
    const ownLimit =
      declared <= UNCOUNTED
        ? undefined
        : request.routeOptions.config.bodyLimit?.(request.headers['content-type']);
    const limit = ownLimit ?? USUAL_LIMIT;
    const held = ownLimit ? apart : usual;
    if (declared > limit.bytes) return done(new Problem('too_large', limit.refusal));
    /** @type {ReturnType<typeof createGatherer> | null} */
    let gatherer = createGatherer(declared || limit.bytes);
    let [size, counted] = [0, 0];

    /**
     * Once the bytes are complete, the bounded queues of jobs and writes account for them.
     * @param {Error | null} error
     */
    function finish(error) {
      if (!gatherer) return;
      const body = error ? undefined : gatherer.bytes();
      gatherer = null;
      held.bytes -= counted;
      done(error, body);
    }

    stream.on('data', (/** @type {Buffer} */ chunk) => {
      if (!gatherer) return;
      size += chunk.length;
      if (size > limit.bytes) return finish(new Problem('too_large', limit.refusal));
      gatherer.add(chunk, size);
      if (size <= UNCOUNTED) return;
      held.bytes += size - counted;
      counted = size;
      if (held.bytes > MAX_HELD) finish(overloaded('uploads'));
    });
    stream.on('end', () => finish(null));
    stream.on('error', () => finish(new Problem('invalid_request', 'The body was cut short.')));
  };
}
