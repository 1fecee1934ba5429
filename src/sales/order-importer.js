// Imports orders, for the API and the dashboard alike.
import { described, text } from '../platform/http/schemas.js';
import { Problem, badParameter } from '../platform/problems.js';
import { zoneOf } from '../sheets/cells/dates.js';
import { choicesMade, parametersOf } from '../sheets/choices.js';
import { MAX_ORDER_MB, SPLIT_IT } from '../sheets/orders/limits.js';
import { ORDER_CHOICES } from '../sheets/orders/order-kinds.js';
import { readOrders, readThrough } from './order-input.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { BodyLimit } from '../platform/http/body.js' */
/** @import { Uploads } from '../platform/http/uploads.js' */
/** @import { ImportedOrders, OrdersWrite, orderCommands } from './order-commands.js' */
/** @import { OrdersUpload, readOrdersUpload } from './order-upload.js' */

/**
 * @typedef {object} OrderImporterParts
 * @property {Uploads} uploads
 * @property {Jobs<{ readOrders: typeof readOrders, readOrdersUpload: typeof readOrdersUpload }>} jobs
 * @property {Writes<typeof orderCommands>} write
 */

/** @typedef {OrdersWrite & { through?: string, ifMatch?: string }} OrdersImport `through` is as the query gives it */

/** @typedef {Awaited<ReturnType<typeof readOrdersUpload>>} ReadFile */

/** @typedef {Partial<Pick<ReadFile, 'report' | 'questions'>> & { imported?: ImportedOrders, etag?: string }} ImportedFile */

export const fileParameters = {
  through: described(
    { ...text, maxLength: 40 },
    'Your word that all the client’s orders up to this time are in. A date alone means its end, in ?timezone=, or else at the offset of the latest order, or in UTC',
  ),
  ...parametersOf(ORDER_CHOICES),
};

/** @type {(what: string, megabytes: number) => BodyLimit} */
const limitOf = (what, megabytes) => ({
  bytes: megabytes * 2 ** 20,
  refusal: `${what} can be at most ${megabytes} MB. ${SPLIT_IT}`,
});
const JSON_LIMIT = limitOf('Orders as JSON', MAX_ORDER_MB.json);
const FILE_LIMIT = limitOf('A file of orders', MAX_ORDER_MB.text);

/** @param {string} [contentType] */
export function ordersLimit(contentType = '') {
  return /json/i.test(contentType) ? JSON_LIMIT : FILE_LIMIT;
}

/** @param {OrdersUpload} upload */
function timezoneIn({ choices }) {
  const { timezone } = choicesMade(choices);
  // It throws if that is no zone.
  zoneOf({ timezone });
  return timezone;
}

/** @type {(how: OrdersImport, timezone: string | undefined) => number | undefined} */
function throughIn({ through, now }, timezone) {
  if (!through) return undefined;
  // An unescaped + in a query arrives as a space.
  const read = readThrough(through.replace(/ (?=\d\d:?\d\d$)/, '+'), now, timezone);
  if ('reason' in read) throw badParameter('?through', through, read.reason);
  return read.through;
}

/**
 * @param {OrderImporterParts} parts
 * @param {OrdersUpload} upload
 * @param {OrdersImport} how
 * @returns {Promise<ImportedFile>}
 */
export async function importJsonOrders({ uploads, jobs, write }, upload, how) {
  const { bytes } = upload;
  if (bytes.length > JSON_LIMIT.bytes) throw new Problem('too_large', JSON_LIMIT.refusal);
  const timezone = timezoneIn(upload);
  const json = { bytes, now: how.now, timezone };
  const read = await uploads.json(json, readOrders, jobs.run.readOrders);
  const inQuery = throughIn(how, timezone ?? read.offset);
  if (inQuery !== undefined && read.through !== undefined)
    throw badParameter('?through', how.through, 'the body has "through" too; give only one');
  const through = read.through ?? inQuery;
  return write.importOrders({ ...how, parts: read.parts, through, alone: true });
}

/**
 * With no file, it only takes `through`. A preview that has open questions imports nothing.
 * @param {OrderImporterParts} parts
 * @param {OrdersUpload} upload
 * @param {OrdersImport} how
 * @returns {Promise<ImportedFile>}
 */
export async function importOrderFile({ uploads, jobs, write }, upload, how) {
  const timezone = timezoneIn(upload);
  if (upload.bytes.length === 0 && how.through)
    return write.importOrders({
      ...how,
      parts: [],
      through: throughIn(how, timezone),
      alone: true,
    });
  const { parts, extent, offset, mapping, ...read } = await uploads.inThread(
    { ...upload, now: how.now },
    jobs.run.readOrdersUpload,
  );
  const through = throughIn(how, timezone ?? offset);
  if (read.questions.length > 0) return read;
  const orders = {
    parts,
    file: { extent, choices: choicesMade(upload.choices) },
    mapping,
    through,
  };
  try {
    return { ...read, ...(await write.importOrders({ ...how, ...orders, alone: true })) };
  } catch (error) {
    if (!upload.preview || !(error instanceof Problem) || !error.extra.questions) throw error;
    return { ...read, questions: /** @type {ReadFile['questions']} */ (error.extra.questions) };
  }
}
