import Big from 'big.js';

/** Keeps every amount, to its minor unit, well inside what a JSON number holds exactly. */
export const MAX_AMOUNT = 1e12;

export const CURRENCIES = Intl.supportedValuesOf('currency');
const currencies = new Set(CURRENCIES);

/** ISO 4217's minor units. Intl gives those in everyday use, which differ (IDR, HUF, IQD). */
const unusualDigits = new Map(
  Object.entries({
    0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF',
    3: 'BHD IQD JOD KWD LYD OMR TND',
  }).flatMap(([digits, codes]) => codes.split(' ').map((code) => [code, Number(digits)])),
);

/** @param {string} code in capitals */
export function isCurrency(code) {
  return currencies.has(code);
}

/** @param {string | null} currency */
export function minorDigits(currency) {
  return unusualDigits.get(currency ?? '') ?? 2;
}

/**
 * @param {Big} amount
 * @param {string | null} currency
 */
export function roundToMinor(amount, currency) {
  return amount.round(minorDigits(currency), Big.roundHalfUp).toNumber();
}

const SCALE = Big(`1e${Big.DP}`);

/**
 * What `amount.div(count).toNumber()` gives. big.js divides digit by digit, which is far slower.
 * @param {Big} amount
 * @param {number} count a whole number above 0
 */
export function quotientOf(amount, count) {
  const [scaled, divisor] = [BigInt(amount.times(SCALE).toFixed(0)), BigInt(count)];
  const half = scaled < 0n ? -divisor : divisor;
  return Number(`${(2n * scaled + half) / (2n * divisor)}e-${Big.DP}`);
}

/** @param {number[]} amounts */
export function sumAmounts(amounts) {
  return amounts.reduce((sum, amount) => sum.plus(amount), Big(0));
}

/**
 * An amount as a whole number of minor units, or null if it is unknown or too large to be exact.
 * @param {number | null} amount
 * @param {string | null} currency
 */
export function toMinor(amount, currency) {
  if (amount === null) return null;
  const scale = 10 ** minorDigits(currency);
  const units = Number.isInteger(amount) ? amount * scale : Big(amount).times(scale).toNumber();
  return Number.isSafeInteger(units) ? units : null;
}

/**
 * @param {number} units
 * @param {string | null} currency
 */
export function fromMinor(units, currency) {
  return Big(units)
    .div(10 ** minorDigits(currency))
    .toNumber();
}
