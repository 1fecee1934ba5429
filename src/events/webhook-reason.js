// What a receiver says of a request that it refuses. Slack gives its reason nowhere but in the body.
import { unescape } from 'node:querystring';
import { inertText } from './inert-text.js';

const MOST_BYTES = 4096;
const MOST_CHARACTERS = 200;
const WORD = /[\p{L}\p{N}]+/gu;

/** Escaped once or several times. Its digits would run into the next word, and disguise it. */
const URL_ESCAPE = /%(?:25)*[\da-f]{2}/gi;

/** A shorter piece of a secret could be part of any ordinary word. */
const TELLING_LENGTH = 8;

/**
 * The start of a body. One that breaks off gives what had come, since its status still holds.
 * @param {AsyncIterable<Buffer>} body
 */
async function readStart(body) {
  let bytes = Buffer.alloc(0);
  try {
    // Leaving the loop early destroys the body, so an endless one is not waited for.
    for await (const chunk of body) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length >= MOST_BYTES) break;
    }
  } catch {
    // The deadline has passed, or the connection was lost.
  }
  return bytes.toString('utf8', 0, MOST_BYTES);
}

/**
 * Many servers quote the URL in an error, and whoever knows a chat's URL can post there. The text
 * is compared word by word, so a secret is also found when it is escaped or cut short.
 * @param {string} text
 * @param {string[]} secrets
 */
function withoutSecrets(text, secrets) {
  const secretWords = unescape(secrets.join(' ')).toLowerCase().match(WORD) ?? [];
  /** @type {(whole: string, part: string) => boolean} */
  const holds = (whole, part) => part.length >= TELLING_LENGTH && whole.includes(part);
  /** @param {string} word */
  const isSecret = (word) =>
    secretWords.some((secret) => word === secret || holds(word, secret) || holds(secret, word));
  return text
    .replace(URL_ESCAPE, ' ')
    .replace(WORD, (word) => (isSecret(word.toLowerCase()) ? '…' : word));
}

/**
 * A refusal's body as one short, inert line that every viewer of the status may see. It is empty
 * for a web page, whose first characters are only markup.
 * @param {Pick<import('undici').Dispatcher.ResponseData, 'headers' | 'body'>} reply
 * @param {string[]} secrets
 */
export async function readReason({ headers, body }, secrets) {
  const text = await readStart(body);
  // Slack calls its plain words text/html, so the content decides and not the header.
  if (headers['content-encoding'] || /^\s*</.test(text)) return '';
  const line = inertText(withoutSecrets(text, secrets)).replace(/\s+/g, ' ').trim();
  const characters = [...line];
  if (characters.length <= MOST_CHARACTERS) return line;
  return `${characters.slice(0, MOST_CHARACTERS).join('')}…`;
}
