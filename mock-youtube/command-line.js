// What the commands of both mocks share.

/**
 * @param {string} text
 * @param {number} max
 * @param {string} rule
 */
export function wholeNumber(text, max, rule) {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw new Error(`${rule}, not ${JSON.stringify(text)}.`);
}

/**
 * Says in one line why a mock did not start.
 * @param {Error & { code?: string, port?: number }} error
 * @param {string} portSetting
 */
export function reportFailure(error, portSetting) {
  console.error(
    error.code === 'EADDRINUSE'
      ? `Port ${error.port} is taken: stop what uses it, or choose another with ${portSetting} or --port.`
      : error.message,
  );
  process.exitCode = 1;
}
