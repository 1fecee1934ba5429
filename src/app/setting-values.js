// Reads one setting as a number, a choice, a secret or an address, or says what is wrong with it.
import { OperatorError } from '../platform/problems.js';

/** @typedef {Record<string, string | undefined>} Environment */
/** @typedef {ReturnType<typeof readerOf>} Read */

/** @param {Environment} env */
export function readerOf(env) {
  /** @param {string} name */
  const text = (name) => env[name]?.trim() || null;
  /** @type {(name: string, rule: string) => OperatorError} */
  const bad = (name, rule) =>
    new OperatorError(`${name} must be ${rule}, not ${JSON.stringify(text(name))}.`);
  return {
    text,
    /** @type {(name: string, least: number, most: number) => number | null} */
    whole(name, least, most) {
      const value = text(name);
      if (value === null) return null;
      if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most)
        return Number(value);
      throw bad(name, `a whole number from ${least} to ${most}`);
    },
    /** @type {(name: string, options: string[]) => string | null} */
    choice(name, options) {
      const value = text(name)?.toLowerCase() ?? null;
      if (value === null || options.includes(value)) return value;
      throw bad(name, `one of ${options.join(', ')}`);
    },
    /**
     * Secrets and addresses are not echoed.
     * @param {string} name
     */
    secret(name) {
      if (/^[!-~]{0,1000}$/.test(text(name) ?? '')) return text(name);
      throw new OperatorError(
        `${name} must be up to 1000 printable ASCII characters, with no spaces.`,
      );
    },
    /** @param {string} name */
    url(name) {
      const value = text(name);
      if (value === null) return null;
      const url = URL.parse(value);
      if (url && /^https?:$/.test(url.protocol)) return url;
      throw new OperatorError(`${name} must be an http:// or https:// URL.`);
    },
  };
}
