// Questions on standard input, which may be a terminal or a pipe.
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { OperatorError } from '../platform/problems.js';

/** @typedef {ReturnType<typeof createPrompts>} Prompts */

/** Until it is closed, Ctrl+C ends the process, so nothing may be changed before that. */
export function createPrompts() {
  const isTerminal = Boolean(process.stdin.isTTY);
  // Typing shows only during a question that is no secret, so a key that is pasted early stays hidden too.
  let showsTyping = false;
  const echo = new Writable({
    write(chunk, _, done) {
      if (showsTyping) process.stdout.write(chunk);
      done();
    },
  });
  const input = createInterface({
    input: process.stdin,
    output: Object.assign(echo, { columns: process.stdout.columns }),
    terminal: isTerminal,
    historySize: 0,
  });
  const lines = input[Symbol.asyncIterator]();
  let isClosed = false;
  input.on('close', () => (isClosed = true));

  function interrupt() {
    input.close();
    console.error('\nInterrupted. Nothing was changed.');
    process.exit(130);
  }
  input.on('SIGINT', interrupt);
  process.on('SIGINT', interrupt);

  /**
   * Once a pipe has ended, every answer is empty.
   * @param {string} prompt
   * @param {boolean} isSecret
   */
  async function ask(prompt, isSecret) {
    showsTyping = isTerminal && !isSecret && !isClosed;
    if (showsTyping) {
      input.setPrompt(prompt);
      input.prompt();
    } else process.stdout.write(prompt);
    const { value = '', done } = await lines.next();
    if (done || !showsTyping) console.log();
    showsTyping = false;
    if (done && isTerminal) throw new OperatorError('The input has ended.');
    return String(value).trim();
  }

  /**
   * At a terminal, a step that fails is explained and asked again. From a pipe it is not, because
   * the next line is the answer to another question, and may be another service's secret.
   * @template T
   * @param {() => Promise<T>} step
   * @returns {Promise<T>}
   */
  async function untilRight(step) {
    for (;;) {
      try {
        return await step();
      } catch (error) {
        if (!isTerminal || isClosed || !(error instanceof OperatorError)) throw error;
        console.log(`${error.message}\nTry again, or stop with Ctrl+C.`);
      }
    }
  }

  return {
    untilRight,
    /** @param {string} label */
    text: (label) => ask(`${label}: `, false),
    /** @param {string} label */
    secret: (label) => ask(`${label} (not shown as you type): `, true),

    /**
     * @param {string} question
     * @param {boolean} [usual] what an empty answer means. Without it, one is refused
     */
    yesOrNo: (question, usual) =>
      untilRight(async () => {
        const options = usual === undefined ? 'y/n' : usual ? 'Y/n' : 'y/N';
        const answer = await ask(`${question} [${options}] `, false);
        if (answer === '' && usual !== undefined) return usual;
        if (/^(y|yes|n|no)$/i.test(answer)) return /^y/i.test(answer);
        throw new OperatorError('That question needs y or n.');
      }),

    close() {
      input.close();
      process.off('SIGINT', interrupt);
    },
  };
}
