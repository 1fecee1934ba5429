import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'undici';

/** Calls a service as a client would. A body that is not a string or bytes is sent as JSON. */
export function apiAt(url, { token, dispatcher = new Agent({ keepAliveTimeout: 500 }) } = {}) {
  const call = (method) => async (path, body, headers) => {
    const raw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const reply = await request(url + path, {
      method,
      dispatcher,
      body: raw ? body : JSON.stringify(body),
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
    const bytes = Buffer.from(await reply.body.arrayBuffer());
    const json = /json/.test(reply.headers['content-type'] ?? '') && bytes.length > 0;
    return {
      status: reply.statusCode,
      headers: reply.headers,
      body: json ? JSON.parse(bytes) : bytes.toString(),
      bytes,
    };
  };
  return {
    get: (path, headers) => call('GET')(path, undefined, headers),
    delete: (path, headers) => call('DELETE')(path, undefined, headers),
    put: call('PUT'),
    patch: call('PATCH'),
    post: call('POST'),
  };
}

/** A client whose every request is a new connection, and so may reach any worker. */
export const reconnectingApiAt = (url, options) =>
  apiAt(url, { ...options, dispatcher: new Agent({ pipelining: 0 }) });

/** Resolves with the first truthy result of `condition`. */
export async function until(condition, what = String(condition), timeoutMs = 60_000) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const result = await condition();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await sleep(25);
  }
}

/** Well-formed, invented video ids. */
export const videoIds = (count, prefix = 'v') =>
  Array.from(
    { length: count },
    (_, index) => `${prefix}${String(index).padStart(10 - prefix.length, '0')}A`,
  );
