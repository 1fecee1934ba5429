import { isLoopback } from './addresses.js';
import { packages } from '../lazy.js';
import { OperatorError } from '../problems.js';

/** @import { Dispatcher } from 'undici' */

/** @typedef {{ httpsProxy?: string, httpProxy?: string, noProxy?: string }} ProxySettings */

/**
 * Opens the connections to one origin: directly, or through the proxy that applies to it.
 * @param {URL} target
 * @param {{ proxy: ProxySettings, connections: number, deadlineMs: number }} options
 * @returns {{ request(options: Dispatcher.RequestOptions): Promise<Dispatcher.ResponseData>, destroy(): Promise<void> }}
 */
export function openDispatcher(target, { proxy, connections, deadlineMs }) {
  const options = { connections, pipelining: 1, connectTimeout: deadlineMs };
  const [name, address] =
    target.protocol === 'https:'
      ? ['HTTPS_PROXY', proxy.httpsProxy]
      : ['HTTP_PROXY', proxy.httpProxy];
  if (!address || isLoopback(target.hostname)) {
    /** @type {Dispatcher | undefined} Most workers never call. */
    let pool;
    const opened = () => (pool ??= new (packages.undici().Pool)(target.origin, options));
    let isClosed = false;
    return {
      request: (call) => (isClosed ? Promise.reject(new Error('closed')) : opened().request(call)),
      async destroy() {
        isClosed = true;
        await pool?.destroy();
      },
    };
  }

  // curl accepts a bare host:port, so that is what many machines have.
  const uri = address.includes('://') ? address : `http://${address}`;
  try {
    // All three are given, or undici would read the missing ones from the environment.
    return new (packages.undici().EnvHttpProxyAgent)({
      ...options,
      httpProxy: uri,
      httpsProxy: '',
      noProxy: proxy.noProxy ?? '',
    });
  } catch {
    // The value is left out because it may hold a password.
    throw new OperatorError(`${name} is not a proxy address. Write it as http://host:port.`);
  }
}
