import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pinned } from './machine.js';

const STOP_LIMIT_MS = 5000;

/** @typedef {ReturnType<typeof openScope>} Scope */

/** Owns a temporary folder and the programs started through it, and ends them on any exit. */
export function openScope() {
  const root = mkdtempSync(join(tmpdir(), 'influencer-stats-bench-'));
  /** @type {Set<import('node:child_process').ChildProcess>} */
  const children = new Set();
  /** @type {(() => unknown)[]} */
  const deferred = [];

  /** @param {import('node:child_process').ChildProcess} child its group holds its workers too */
  function killGroup(child) {
    try {
      process.kill(-Number(child.pid), 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
  function abandon() {
    children.forEach(killGroup);
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on('exit', abandon);

  /** @param {import('node:child_process').ChildProcess} child */
  async function stop(child) {
    if (!children.has(child)) return;
    const timer = setTimeout(killGroup, STOP_LIMIT_MS, child);
    child.kill('SIGTERM');
    await once(child, 'exit');
    clearTimeout(timer);
  }

  const newFolder = () => mkdtempSync(join(root, 'run-'));

  /**
   * The environment is not inherited: a real key or database must never reach a benchmark.
   * @param {string[]} command
   * @param {{ cores: import('./machine.js').Cores, env?: Record<string, string>, folder?: string }} options
   */
  function launch(command, { cores, env, folder = newFolder() }) {
    const [program, ...args] = pinned(cores, command);
    const outputPath = join(folder, 'stdout');
    const output = openSync(outputPath, 'w');
    const child = spawn(program, args, {
      cwd: folder,
      env: { PATH: process.env.PATH, ...env },
      stdio: ['ignore', output, 'pipe'],
      detached: true,
    });
    closeSync(output);
    children.add(child);
    let errors = '';
    child.stderr?.on('data', (chunk) => (errors = (errors + chunk).slice(-4000)));
    /** @type {Promise<number | null>} */
    const exited = new Promise((resolve) => {
      child.on('error', (error) => (errors += error.message));
      child.on('exit', () => {
        killGroup(child);
        children.delete(child);
      });
      child.on('close', (code) => {
        children.delete(child);
        resolve(code);
      });
    });
    return {
      pid: Number(child.pid),
      folder,
      outputPath,
      exited,
      running: () => children.has(child),
      errors: () => errors,
      stop: () => stop(child),
    };
  }

  return {
    newFolder,
    launch,
    /**
     * Runs a program to its end.
     * @param {Parameters<typeof launch>} args
     * @returns {Promise<string>} the file that holds its output
     */
    async run(...args) {
      const program = launch(...args);
      if ((await program.exited) !== 0)
        throw new Error(`${args[0].slice(0, 2).join(' ')} failed: ${program.errors()}`);
      return program.outputPath;
    },
    /** @param {() => unknown} cleanUp */
    defer: (cleanUp) => void deferred.push(cleanUp),
    async close() {
      await Promise.all([...children].map(stop));
      for (const cleanUp of deferred.reverse()) await cleanUp();
      process.off('exit', abandon);
      abandon();
    },
  };
}

/** Programs run in groups of their own, so Ctrl+C reaches them only through the exit handlers. */
export function exitOnSignals() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));
}
