import Big from 'big.js';

/**
 * Sums by name. A count is a number, and an amount is a decimal in a string, so both are exact.
 * A sum of nothing is left out.
 * @typedef {Record<string, number | string | undefined>} Tally
 */

const SMALL_WHOLE = /^-?\d{1,15}$/;

/** @type {(one: string, other: string, sign: 1 | -1) => string} */
function sumOfAmounts(one, other, sign) {
  if (SMALL_WHOLE.test(one) && SMALL_WHOLE.test(other))
    return String(Number(one) + sign * Number(other));
  return (sign > 0 ? Big(one).plus(other) : Big(one).minus(other)).toFixed();
}

/**
 * Adds one part's sums to a tally, or with a `sign` of -1 takes them out again.
 * @template {Tally} Sums
 * @param {Sums} total is changed
 * @param {Sums} part
 * @param {1 | -1} [sign]
 */
export function addSums(total, part, sign = 1) {
  /** @type {Tally} */
  const sums = total;
  for (const name in part) {
    const value = part[name];
    if (!value || value === '0') continue;
    const sum =
      typeof value === 'string'
        ? sumOfAmounts(String(sums[name] ?? 0), value, sign)
        : Number(sums[name] ?? 0) + sign * Number(value);
    if (Number(sum) === 0) delete sums[name];
    else sums[name] = sum;
  }
  return total;
}
