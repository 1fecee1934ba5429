// A job, because a long password takes tens of milliseconds to weigh, and the lists of words take
// megabytes that an idle job thread gives back.
import { ZxcvbnFactory } from '@zxcvbn-ts/core';
import { adjacencyGraphs, dictionary } from '@zxcvbn-ts/language-common';

const PRODUCT = 'influencer-stats';

/** The best score that zxcvbn gives: by its estimate, ten billion guesses or more. */
const HARD_TO_GUESS = 4;

const zxcvbn = new ZxcvbnFactory({ dictionary, graphs: adjacencyGraphs });

/**
 * A name as it is written, each of its words, and those words run together.
 * @param {string} name
 */
function spellingsOf(name) {
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? [];
  return [name, ...words, words.join('')];
}

/**
 * Whether a password is little more than common passwords, repeats, runs of keys, dates and names.
 * @param {{ password: string, name: string }} chosen with the name of the person who chose it
 */
export function isGuessable({ password, name }) {
  const names = [name.normalize('NFKC'), PRODUCT].flatMap(spellingsOf);
  return zxcvbn.check(password.normalize('NFKC'), names).score < HARD_TO_GUESS;
}
