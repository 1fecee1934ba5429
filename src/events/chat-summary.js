import { numberInWords } from '../platform/text.js';
import { EVENT_TYPES, eventEntry } from './event-types.js';
import { linkTo, sentenceOf } from './webhook-message.js';

/** @import { Link, Message } from './webhook-message.js' */

/**
 * One paragraph of a chat message. Its text is inert.
 * @typedef {{ text: string, link?: Link }} Line
 */

const MAX_LISTED = 10;

/** With its escapes and the longest link, a line of this length fits the smallest format. */
const MAX_CHARACTERS = 600;

/**
 * Cuts from the middle, because a sentence ends with what happened.
 * @param {string} text
 */
function shorten(text) {
  const characters = [...text];
  if (characters.length <= MAX_CHARACTERS) return text;
  const half = MAX_CHARACTERS / 2;
  return [...characters.slice(0, half - 1), '…', ...characters.slice(-half)].join('');
}

/**
 * A machine on a newer release may have queued a type that this one does not know.
 * @param {Message} message
 */
function isBadNews({ type }) {
  return Object.hasOwn(EVENT_TYPES, type) && eventEntry(type).tone === 'bad';
}

/**
 * Counts each type, and ranks the messages: bad news first, and within that the types in turn, so
 * that hundreds of one type do not hide the only one of another.
 * @param {Message[]} messages
 */
function tally(messages) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const turns = messages.map((message) => {
    const turn = (counts.get(message.type) ?? 0) + 1;
    counts.set(message.type, turn);
    return { message, turn, bad: Number(isBadNews(message)) };
  });
  turns.sort((a, b) => b.bad - a.bad || a.turn - b.turn);
  return { counts, ranked: turns.map(({ message }) => message) };
}

/**
 * The lines of one chat message: an event by itself, or a count by type and as many events as fit.
 * @param {Message[]} messages oldest first
 * @param {{ origin: string, fits: (lines: Line[]) => boolean }} options
 * @returns {Line[]}
 */
export function summarize(messages, { origin, fits }) {
  /** @param {Message} message */
  const lineOf = (message) => ({
    text: shorten(sentenceOf(message)),
    link: linkTo(origin, message),
  });
  if (messages.length === 1) return messages.map(lineOf);

  const [{ collection, source }] = messages;
  const { counts, ranked } = tally(messages);
  const byType = [...counts].map(
    ([type, count]) =>
      `${numberInWords(count)} × ${type.replace(/^video/, 'post').replace(/[._]/g, ' ')}`,
  );
  const simulated = source === 'mock' ? '[Simulated] ' : '';
  const headline = {
    text: shorten(`${simulated}${numberInWords(messages.length)} events: ${byType.join(', ')}.`),
  };
  const oneCampaign = messages.every((message) => message.collection === collection);
  const link = linkTo(origin, oneCampaign ? { collection } : {});

  for (let count = Math.min(MAX_LISTED, messages.length); ; count--) {
    const listed = ranked.slice(0, count).sort((a, b) => a.id - b.id);
    const rest = messages.length - count;
    const more = rest > 0 ? [{ text: `And ${numberInWords(rest)} more.`, link }] : [];
    const lines = [headline, ...listed.map(lineOf), ...more];
    if (count === 0 || fits(lines)) return lines;
  }
}
