// Share links, tokens, sessions and one-time links all rest on a secret of which only a hash is stored.
import { hash, randomBytes, randomUUID } from 'node:crypto';

/**
 * A secret is 256 random bits, so a fast hash is enough.
 * @param {string} secret
 */
export function hashOfSecret(secret) {
  return hash('sha256', secret);
}

/** @param {string} [prefix] */
export function newSecret(prefix = '') {
  const secret = prefix + randomBytes(32).toString('base64url');
  return { secret, secretHash: hashOfSecret(secret) };
}

export const repeatableHeaders = /** @type {const} */ ({
  type: 'object',
  properties: {
    'idempotency-key': {
      type: 'string',
      maxLength: 200,
      description:
        'Any unique text. A repeat with the same one replaces what the first made, so a lost reply leaves no second secret',
    },
  },
});

/**
 * The id of what a request makes. It is the same for a repeat with the same Idempotency-Key.
 * @param {Pick<import('fastify').FastifyRequest, 'headers' | 'url' | 'caller'>} request
 */
export function idFor({ headers, url, caller }) {
  const key = headers['idempotency-key'];
  if (!key) return randomUUID();
  return hash('sha256', JSON.stringify([caller.name, url, key])).replace(
    /^(.{8})(.{4})(.{4})(.{4})(.{12}).*/,
    '$1-$2-$3-$4-$5',
  );
}

/**
 * The address that the links which a request makes begin with.
 * @param {{ publicUrl: string | null }} config
 * @param {{ protocol: string, host: string }} request
 */
export function originOf({ publicUrl }, { protocol, host }) {
  return publicUrl ?? `${protocol}://${host}`;
}
