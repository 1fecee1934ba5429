import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import pLimit from 'p-limit';
import { overloaded } from '../platform/problems.js';

/** What OWASP and NIST ask for where there is no second factor. Signing in checks no length. */
export const SHORTEST_PASSWORD = 15;
export const LONGEST_PASSWORD = 200;

/** One of OWASP's settings for scrypt. It takes 32 MB. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const KEY_BYTES = 32;
const MOST_WAITING = 32;

/** One at a time, so that a flood of guesses leaves the other threads and the memory alone. */
const inTurn = pLimit(1);

/** @type {(password: string, salt: Buffer, cost: typeof COST) => Promise<Buffer>} */
async function derive(password, salt, cost) {
  if (inTurn.pendingCount >= MOST_WAITING) throw overloaded('sign-ins');
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  return inTurn(
    () =>
      new Promise((resolve, reject) =>
        // The same password, typed on another device, can come in another Unicode form.
        scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) =>
          error ? reject(error) : resolve(key),
        ),
      ),
  );
}

/**
 * The cost is stored with the hash, so that it can be raised for new passwords.
 * @param {string} password
 */
export async function hashPassword(password) {
  const salt = randomBytes(16);
  const key = await derive(password, salt, COST);
  return ['scrypt', COST.N, COST.r, COST.p, salt.toString('base64'), key.toString('base64')].join(
    '$',
  );
}

/**
 * It takes as long without a stored hash, so the time does not tell which names exist.
 * @param {string} password
 * @param {string | null | undefined} stored
 */
export async function isPassword(password, stored) {
  if (!stored) return hashPassword(password).then(() => false);
  const [, N, r, p, salt, key] = stored.split('$');
  const cost = { N: Number(N), r: Number(r), p: Number(p) };
  const derived = await derive(password, Buffer.from(salt, 'base64'), cost);
  return timingSafeEqual(derived, Buffer.from(key, 'base64'));
}

/**
 * Why a new password will not do, by the field that is at fault. It is empty if the password will do.
 * @param {{ password: string, repeated: string, name: string }} chosen with the name of its person
 * @param {(chosen: { password: string, name: string }) => Promise<boolean>} isGuessable
 * @returns {Promise<{ password?: string, repeated?: string }>}
 */
export async function faultsOfPassword({ password, repeated, name }, isGuessable) {
  const { length } = [...password.normalize()];
  if (length < SHORTEST_PASSWORD)
    return { password: `Use at least ${SHORTEST_PASSWORD} characters. This had ${length}.` };
  if (length > LONGEST_PASSWORD)
    return { password: `Use at most ${LONGEST_PASSWORD} characters. This had ${length}.` };
  if (await isGuessable({ password, name })) {
    return {
      password:
        'That is too easy to guess. Leave out common passwords, repeats, runs of keys and your name.',
    };
  }
  return password === repeated ? {} : { repeated: 'The two differed. Type both again.' };
}
