// How `check` tells what it found.
import { findInDescription } from '../deals/watching/descriptions/search.js';
import { UpstreamError } from '../networks/failures.js';
import { numberInWords } from '../platform/text.js';
import { printable } from './terminal.js';

/** @import { Answer } from '../networks/network.js' */

/** @typedef {[label: string, value: string | number | null | undefined]} Fact */

export const UPLOADS_SHOWN = 5;

/** @param {Fact[]} facts */
export function print(...facts) {
  for (const [label, value] of facts) {
    const shown = typeof value === 'number' ? numberInWords(value) : (value ?? 'not given');
    console.log(`  ${printable(label).padEnd(20)}  ${printable(shown)}`);
  }
}

/** @param {string} why */
export function fail(why) {
  print(['FAILED', why]);
  process.exitCode = 1;
}

/**
 * Announces a call, makes it, and says why it failed or found nothing.
 * @template Reply
 * @param {string} heading
 * @param {Promise<Reply | undefined>} call
 * @param {string} nothing
 */
export async function attempt(heading, call, nothing) {
  console.log(`\n${heading}`);
  try {
    return (await call) ?? void fail(nothing);
  } catch (error) {
    if (!(error instanceof UpstreamError)) throw error;
    return void fail(error.message);
  }
}

/** @param {Answer} answer */
export function printCounts({ counts }) {
  print(['Views', counts?.views], ['Likes', counts?.likes], ['Comments', counts?.comments]);
}

/**
 * @param {string | null} description
 * @param {string[]} mustContain
 * @param {(text: string) => string} [asRead]
 */
export function printChecks(description, mustContain, asRead = (text) => text) {
  for (const text of mustContain) {
    const found = description === null ? null : findInDescription(description, asRead(text));
    const notes = [found?.nearMiss && `, as ${found.nearMiss}`, found?.line && `: ${found.line}`];
    print([text, found && found.status + notes.filter(Boolean).join('')]);
  }
}
