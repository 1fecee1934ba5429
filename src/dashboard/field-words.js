// The API's reason for refusing one value, as it reads under that value's field.
import { plainly } from './plain-words.js';

/** @import { BadEntry } from '../platform/problems.js' */

/** @param {string} number */
const grouped = (number) => Number(number).toLocaleString('en-US');

/** @type {[RegExp, (...match: string[]) => string][]} Each replaces the whole of a reason. */
const REWORDED = [
  [/^\S+ is missing$/, () => 'fill this in'],
  [/ must be of type integer\b/, () => 'give a whole number'],
  [/ must be of type number\b/, () => 'give a number'],
  [/ must be (?:of type|one of) /, () => 'choose or type a value that fits here'],
  [/ must be >= 0$/, () => 'this cannot be negative'],
  [/ must be >= (\S+)$/, (_, least) => `give at least ${grouped(least)}`],
  [/ must be <= (\S+)$/, (_, most) => `give at most ${grouped(most)}`],
  [
    /^\S+ must be from (\S+) to (\S+)$/,
    (_, least, most) => `give a number from ${grouped(least)} to ${grouped(most)}`,
  ],
  [
    / must (?:be valid text of at most|NOT have more than) (\d+) characters/,
    (_, most) => `use at most ${grouped(most)} ordinary characters`,
  ],
  [/ must be an ISO 4217 code/, () => 'give a currency’s code of three letters, such as USD'],
  [/ must be an ISO 8601 date/, () => 'give a date such as 3 May 2027'],
  [/^the cap is below the fee/, () => 'the cap is below the fee, and it limits the fee too'],
  [
    /amount is above 0, and at most (\d+)$/,
    (_, most) => `give a sum above 0, up to ${grouped(most)}`,
  ],
  [/^agreed needs views/, () => 'give the agreed views, the agreed amount or both'],
  [/^each entry of \w+ is (.*)/, (_, rule) => `each line is ${rule}`],
  [/^\w+ holds at most (\d+) entries$/, (_, most) => `there is room for ${most} at most`],
];

/** @param {BadEntry} entry */
function reasonAtField({ pointer = '', reason }) {
  for (const [pattern, reword] of REWORDED) {
    const match = pattern.exec(reason);
    if (match) return reword(...match);
  }
  // Under the field, its name in the API says nothing.
  const steps = pointer.slice(1).split('/');
  const name = [steps.join('.'), steps.at(-1)].find((one) => reason.startsWith(`${one} `));
  return plainly(name ? `this${reason.slice(name.length)}` : reason);
}

/**
 * Whether a field holds several values, so that the one at fault must be named.
 * @param {BadEntry} entry
 */
const isOneOfMany = ({ pointer }) => pointer === undefined || /\/\d+$/.test(pointer);

/**
 * One bad value in the words of the pages: for its field, and for a form that has no such field.
 * @param {BadEntry} entry
 */
export function faultInWords(entry) {
  const { pointer, value, reason } = entry;
  const isText = typeof value === 'string' && !/^.….$/.test(value);
  const quote = isText ? `“${value}”: ` : '';
  const words = reasonAtField(entry).replace(/\.?$/, '.');
  // A sentence that opens with a post's id must not change its case.
  const sentence = words.replace(/^[a-z](?=[a-z]{0,9}\b)/, (first) => first.toUpperCase());
  return {
    pointer,
    atField: quote && isOneOfMany(entry) ? quote + words : sentence,
    atFoot: quote + plainly(reason),
  };
}
