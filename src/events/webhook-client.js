import { unescape } from 'node:querystring';
import { Webhook } from 'standardwebhooks';
import { packages } from '../platform/lazy.js';
import { messageOf } from '../platform/problems.js';
import { SECOND } from '../platform/time.js';
import { version } from '../platform/version.js';
import { readReason } from './webhook-reason.js';
import { retryAfterMs } from './webhook-waits.js';

/** @import { ProxySettings } from '../platform/http/dispatcher.js' */

/**
 * Why a request was not taken. `status` is null if there was no answer.
 * @typedef {{ status: number | null, message: string, retryAfterMs: number }} Failure
 */

/**
 * A secret in the specification's form is base64. Any other is used as its bytes.
 * @param {string} secret
 */
function signerFor(secret) {
  return secret.startsWith('whsec_')
    ? new Webhook(secret)
    : new Webhook(Buffer.from(secret), { format: 'raw' });
}

/**
 * Signs and posts to the receiver.
 * @param {object} parts
 * @param {string} parts.url
 * @param {(url: URL) => void} [parts.adjustUrl]
 * @param {string | null} parts.secret
 * @param {Required<ProxySettings>} parts.proxy
 * @param {number} parts.deadlineMs
 * @param {() => number} parts.now
 */
export function createWebhookClient({ url, adjustUrl, secret, proxy, deadlineMs, now }) {
  const { EnvHttpProxyAgent, request } = packages.undici();
  const signer = secret === null ? null : signerFor(secret);
  const target = new URL(url);
  const { username, password, pathname, search } = target;
  const login = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
  const secrets = [username, password, login, pathname, search, secret ?? ''];
  adjustUrl?.(target);
  const noProxy = proxy.noProxy === '*' ? '*' : `localhost,127.0.0.1,[::1],${proxy.noProxy}`;
  const dispatcher = new EnvHttpProxyAgent({
    ...proxy,
    noProxy,
    connect: { timeout: deadlineMs },
  });

  return {
    /**
     * @param {string} messageId
     * @param {string} body
     * @returns {Promise<Failure | null>}
     */
    async post(messageId, body) {
      const sentAt = new Date(now());
      const headers = {
        'content-type': 'application/json',
        'user-agent': `influencer-stats/${version}`,
        'webhook-id': messageId,
        'webhook-timestamp': String(Math.floor(sentAt.getTime() / SECOND)),
        ...(signer && { 'webhook-signature': signer.sign(messageId, sentAt, body) }),
        ...(username && { authorization: `Basic ${login}` }),
      };
      const signal = AbortSignal.timeout(deadlineMs);
      try {
        const reply = await request(target.href, {
          method: 'POST',
          headers,
          body,
          dispatcher,
          signal,
        });
        if (reply.statusCode < 300) {
          await reply.body.dump();
          return null;
        }
        const reason = await readReason(reply, secrets);
        return {
          status: reply.statusCode,
          message: `The receiver answered ${reply.statusCode}${reason && `: “${reason}”`}.`,
          retryAfterMs: retryAfterMs(reply.headers['retry-after'], now()),
        };
      } catch (error) {
        const message = signal.aborted
          ? `The receiver did not answer within ${deadlineMs / SECOND} s.`
          : `The receiver cannot be reached: ${messageOf(error)}`;
        return { status: null, message, retryAfterMs: 0 };
      }
    },
    close: () => dispatcher.destroy(),
  };
}
