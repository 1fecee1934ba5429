import { openWriter } from '../platform/cluster/writer.js';
import { commands } from './commands.js';
import { FORMAT } from './format.js';

/** @import { FromWriter, Writer } from '../platform/cluster/messages.js' */
/** @import { OwnThread } from '../platform/cluster/writer.js' */
/** @import { Config } from './config.js' */

/** @typedef {(config: Config, post: (message: FromWriter) => void) => Promise<Writer>} StartWriter */

/**
 * The writer on this thread.
 * @param {Config} config
 * @param {(message: FromWriter) => void} post
 * @param {OwnThread} [thread]
 * @returns {Promise<Writer>}
 */
export function startWriter({ databaseUrl, webhookUrl, webhookEvents }, post, thread) {
  const settings = { webhookEvents: webhookUrl === null ? [] : webhookEvents };
  return openWriter(databaseUrl, { commands, format: FORMAT, settings }, post, thread);
}
