// The log as a person reads it at a terminal.

const WARN = 40;
const ERROR = 50;

/** A log line can quote a client or a network, and neither may steer the terminal. */
const STEERING = /[^\P{Cc}\n]|\p{Bidi_Control}/gu;

/** @param {string} line */
function plainLine(line) {
  let entry;
  try {
    entry = JSON.parse(line);
  } catch {
    // What a worker wrote by itself, such as the stack of a crash.
    return line;
  }
  const { level, msg, method, url, route, status, err, time, pid, hostname, ...rest } =
    Object(entry);
  if (typeof msg !== 'string') return line;
  if (msg === 'request') return `${method} ${url} ${status}`;
  const label = level >= ERROR ? 'Error: ' : level >= WARN ? 'Warning: ' : '';
  const fields = Object.entries(route ? rest : { method, url, status, ...rest })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const details = fields.length > 0 ? ` (${fields.join(', ')})` : '';
  return [label + msg + details, route && `${method} ${route}`, err?.stack]
    .filter(Boolean)
    .join('\n');
}

/** @param {string} text whole lines of the JSON log */
export function inPlainWords(text) {
  return text.split('\n').map(plainLine).join('\n').replace(STEERING, ' ');
}
