import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { until } from '../support/api.js';
import { CLI, withOnly } from '../support/cluster.js';

function follow(child) {
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  const shown = () => stripVTControlCharacters(output).replaceAll('\r', '');
  return { shown, ended: once(child, 'close').then(([code]) => ({ code, output: shown() })) };
}

/** Runs the executable to its end, with some lines piped to it. */
export function runWithInput(args, lines, env, cwd) {
  const child = spawn('env', withOnly(env, process.execPath, CLI, ...args), { cwd });
  child.stdin.on('error', () => {}).end(lines.map((line) => `${line}\n`).join(''));
  return follow(child).ended;
}

/** Starts the executable at a terminal, which `script` gives it. */
export function startAtTerminal(t, args, env, cwd) {
  const command = `exec "${process.execPath}" "${CLI}" ${args.join(' ')}`;
  const child = spawn('env', withOnly(env, 'script', '-qec', command, '/dev/null'), { cwd });
  const { shown, ended } = follow(child);
  t.teardown(() => child.kill() && ended);
  let seen = 0;
  /** Waits for text that comes after all that was waited for before. */
  async function waitFor(text) {
    await until(() => shown().includes(text, seen), `"${text}"`);
    seen = shown().indexOf(text, seen) + text.length;
  }
  return {
    shown,
    ended,
    waitFor,
    async answer(prompt, keys) {
      await waitFor(prompt);
      child.stdin.write(keys);
    },
  };
}

export const CTRL_C = '\x03';
