import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/**
 * Makes a value when it is first wanted.
 * @template Value
 * @param {() => Value} make
 * @returns {() => Value}
 */
export function lazy(make) {
  /** @type {Value | undefined} */
  let value;
  return () => (value ??= make());
}

/**
 * Every process and thread would pay for loading these, and many never use them. Each is loaded by
 * its first use.
 */
export const packages = {
  ajv: lazy(() => /** @type {typeof import('ajv')} */ (require('ajv'))),
  piscina: lazy(() => /** @type {typeof import('piscina')} */ (require('piscina'))),
  promClient: lazy(() => /** @type {typeof import('prom-client')} */ (require('prom-client'))),
  send: lazy(() => /** @type {typeof import('@fastify/send')} */ (require('@fastify/send'))),
  undici: lazy(() => /** @type {typeof import('undici')} */ (require('undici'))),
};
