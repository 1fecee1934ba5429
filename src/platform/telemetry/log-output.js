import { constants, fstatSync, openSync, write } from 'node:fs';
import { isatty } from 'node:tty';
import { inPlainWords } from './plain-log.js';

/** @import { Output } from './log-sink.js' */

const STDOUT = 1;
const RETRY_MS = 20;
const LINE_BREAK = 0x0a;

/**
 * Standard output, in a form that can't block the event loop. Node writes to files and terminals
 * synchronously, so those go through the thread pool. Pipes must not: a thread stuck on an unread
 * pipe makes `process.exit()` wait for ever.
 * @returns {Output}
 */
export function openStandardOutput() {
  // Without bigint, Node keeps this result where its realpath looks, and on seeing a pipe there it
  // stops following links in the next import, which breaks installs that link their packages.
  const stats = fstatSync(STDOUT, { bigint: true });
  if (stats.isFIFO() || stats.isSocket()) return process.stdout;
  if (!logsToTerminal()) return createDescriptorOutput(STDOUT);
  const terminal = createDescriptorOutput(reopenTerminal());
  return { write: (text, done) => terminal.write(inPlainWords(text), done) };
}

/** There a person reads the log, and so it is in plain words. */
export function logsToTerminal() {
  return isatty(STDOUT);
}

/** A descriptor of our own can be non-blocking without changing the one the shell shares. */
function reopenTerminal() {
  try {
    return openSync('/dev/stdout', constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
  } catch {
    return STDOUT;
  }
}

/**
 * Unlike a WriteStream this outlives an error, so logging resumes when a full disk has room again.
 * @param {number} fd
 * @returns {Output}
 */
function createDescriptorOutput(fd) {
  let midLine = false;

  /**
   * @param {Buffer} bytes
   * @param {(error?: Error) => void} done
   */
  function writeAll(bytes, done) {
    write(fd, bytes, (error, written) => {
      if (error?.code === 'EAGAIN') return void setTimeout(writeAll, RETRY_MS, bytes, done).unref();
      if (error) return done(error);
      if (written > 0) midLine = bytes[written - 1] !== LINE_BREAK;
      if (written < bytes.length) return writeAll(bytes.subarray(written), done);
      done();
    });
  }

  // A failed write can leave half a line, which must not swallow the next one.
  return { write: (text, done) => writeAll(Buffer.from(midLine ? `\n${text}` : text), done) };
}
