// Reads and changes `.env`, so that a value means the same to this program as to Docker Compose.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { parseEnv } from 'node:util';
import { decodeText } from '../platform/decode.js';
import { OperatorError, messageOf } from '../platform/problems.js';

/** @import { Environment } from './setting-values.js' */

const FILE = '.env';
const LINE_END = /\r\n?|\n/;

/** A character that no setting holds. */
const KEPT_HASH = '\ue000';

/** As in Compose, single quotes keep all that they hold, and `\'` stands for a quote. */
const SINGLE_QUOTED = /^(\w+)\s*=\s*'((?:[^'\\]|\\.)*)'\s*(?:#.*)?$/;

/**
 * As in a shell and in Compose, a `#` begins a comment only after white space: by itself, parseEnv
 * would cut a secret short at any `#`. It is given one line at a time, because on Node 20 a line
 * with no setting makes it lose the next.
 * @param {string} line
 * @returns {[name: string, value: string | undefined][]}
 */
function settingsIn(line) {
  const bare = line.trim().replace(/^export\s+/, '');
  const [, name, quoted] = SINGLE_QUOTED.exec(bare) ?? [];
  if (name) return [[name, quoted.replaceAll("\\'", "'")]];
  const parsed = parseEnv(`${bare.replace(/(?<=\S)#/g, KEPT_HASH)}\n`);
  return Object.entries(parsed).map(([key, value]) => [key, value?.replaceAll(KEPT_HASH, '#')]);
}

function readText() {
  try {
    return fs.existsSync(FILE) ? decodeText(fs.readFileSync(FILE)) : '';
  } catch (error) {
    throw new OperatorError(`Cannot read ${FILE}: ${messageOf(error)}`);
  }
}

/**
 * @param {string} [text] by default, that of `.env` in the working folder
 * @returns {Environment}
 */
export function readEnvFile(text = readText()) {
  return Object.fromEntries(text.split(LINE_END).flatMap(settingsIn));
}

/**
 * Without single quotes, Compose would take a `$` for the start of a variable.
 * @param {string} name
 * @param {string} value
 */
export function envLine(name, value) {
  if (/\\('|$)|[\r\n]/.test(value)) {
    throw new OperatorError(
      `${name} has a line break, or a backslash before a quote or at its end, and ${FILE} cannot hold that.`,
    );
  }
  return `${name}='${value.replaceAll("'", "\\'")}'`;
}

/**
 * Each setting takes the place of its own lines, or else goes at the end. Other lines stay.
 * @param {string} text
 * @param {Record<string, string>} settings
 */
function textWith(text, settings) {
  const lines = text.split(LINE_END);
  if (lines.at(-1) === '') lines.pop();
  for (const [name, value] of Object.entries(settings)) {
    const places = lines.flatMap((line, place) => (settingsIn(line)[0]?.[0] === name ? place : []));
    if (places.length === 0) places.push(lines.length);
    for (const place of places) lines[place] = envLine(name, value);
  }
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return lines.map((line) => line + lineEnd).join('');
}

/** @type {<T>(step: () => T) => T} */
function writing(step) {
  try {
    return step();
  } catch (error) {
    throw new OperatorError(`Cannot write ${FILE}: ${messageOf(error)}`);
  }
}

/**
 * Puts settings into `.env` once some work has succeeded. The new file is whole and on disk before
 * the work begins, so a folder that cannot be written stops both.
 * @template T
 * @param {Record<string, string>} settings
 * @param {() => Promise<T>} work
 */
export async function writeEnvFileAfter(settings, work) {
  if (Object.keys(settings).length === 0) return work();
  const text = textWith(readText(), settings);
  const earlier = fs.statSync(FILE, { throwIfNoEntry: false });
  // A link to a file elsewhere stays a link.
  const path = earlier ? fs.realpathSync(FILE) : FILE;
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    writing(() => {
      fs.writeFileSync(partial, text, { flag: 'wx', mode: 0o600, flush: true });
      // Or a file that root has changed could no longer be read by the service's own user.
      if (earlier && process.getuid?.() === 0) fs.chownSync(partial, earlier.uid, earlier.gid);
    });
    const result = await work();
    writing(() => fs.renameSync(partial, path));
    return result;
  } finally {
    fs.rmSync(partial, { force: true });
  }
}
