/**
 * Text from a sheet or from YouTube, without what could steer a terminal.
 * @param {unknown} text
 */
export function printable(text) {
  return String(text).replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, ' ');
}

/**
 * The flag for a query parameter.
 * @param {string} parameter
 */
export function flagOf(parameter) {
  return `--${parameter.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/**
 * A flag with its value, as it would be typed.
 * @param {string} parameter
 * @param {string} value
 */
export function flagWith(parameter, value) {
  return `${flagOf(parameter)} ${/[^\w,:.-]/.test(value) ? JSON.stringify(value) : value}`.trim();
}
