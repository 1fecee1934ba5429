import { requireCollection } from '../collections/collection-queries.js';
import { collectionTag } from '../collections/collection.js';
import { decodeText } from '../platform/decode.js';
import { isJson } from '../platform/http/json-body.js';
import { bytesOf, clientGone, sendJson } from '../platform/http/requests.js';
import { closed, idText, yesNo } from '../platform/http/schemas.js';
import { Problem, toPlain } from '../platform/problems.js';
import { MAX_TEXT } from '../platform/text.js';
import { fileParameters, importOrderFile, ordersLimit } from '../sales/order-importer.js';
import { sheetParameters } from '../sheets/choices.js';
import { earlierParameter, importPastReadings } from '../tracking/past-reading-importer.js';
import { lenient, sendHtml } from './html-replies.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { PlainProblem } from '../platform/problems.js' */
/** @import { Choices } from '../sheets/choices.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

const params = closed({ id: idText }, ['id']);
const clientText = /** @type {const} */ ({ type: 'string', maxLength: MAX_TEXT });
const dayOrNone = /** @type {const} */ ({
  type: 'string',
  pattern: '^(?:\\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\\d|3[01]))?$',
});
const FIELD_KINDS = /** @type {const} */ ([
  'amount',
  'count',
  'percent',
  'videos',
  'counts',
  'campaignId',
  'dealId',
]);

/** @param {{ body: unknown }} request */
function sheetIn(request, advice = 'Give a sheet or a list of links.') {
  const bytes = bytesOf(request);
  if (isJson(bytes, 'text/csv')) throw new Problem('invalid_sheet', `This is JSON. ${advice}`);
  return bytes;
}

/**
 * A dry run's result, or the problem that the user can mend.
 * @template Result
 * @param {Promise<Result>} run
 * @returns {Promise<{ result?: Result, problem?: PlainProblem }>}
 */
const trialOf = (run) =>
  run.then(
    (result) => ({ result }),
    (error) => {
      if (!(error instanceof Problem) || error.status >= 500) throw error;
      return { problem: toPlain(error) };
    },
  );

/**
 * How the service would read a sheet or a field, for the pages' scripts. Nothing is stored.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function previewRoutes(app, parts) {
  const { db, editor, jobs, uploads, author } = parts;

  app.post('/campaigns/:id/preview', {
    config: { role: 'editor' },
    schema: {
      params,
      querystring: lenient({ skipInvalid: yesNo, client: clientText, ...sheetParameters.campaign }),
    },
    async handler(request, reply) {
      const { id } = request.params;
      const { skipInvalid, client, ...answers } = request.query;
      const sheet = {
        bytes: sheetIn(request),
        choices: /** @type {Choices} */ (answers),
        skipInvalid,
        preview: true,
      };
      const ifNoneMatch = request.headers['if-none-match'];
      // Saving names this version, and so does what the preview shows or nothing.
      const etag = ifNoneMatch ? undefined : collectionTag(await requireCollection(db, id));
      if (etag) reply.header('etag', etag);
      // Forced, to show all that would go. Saving is not, and so asks about settled deals.
      const edit = { id, ...author(request), client, ifNoneMatch, dryRun: true, force: true };
      const { result, problem } = await trialOf(editor.putSheet(edit, sheet, clientGone(reply)));
      if (result && result.etag === etag) reply.header('x-changes-nothing', 'true');
      const args = { ...result, id, choices: sheet.choices, skipInvalid, problem };
      return sendHtml(reply, await jobs.run.importPreview(args, clientGone(reply)));
    },
  });

  app.post('/campaigns/:id/readings/preview', {
    config: { role: 'editor' },
    schema: {
      params,
      querystring: lenient({ earlier: earlierParameter, ...sheetParameters.readings }),
    },
    async handler(request, reply) {
      const { earlier, ...answers } = request.query;
      const choices = /** @type {Choices} */ (answers);
      const upload = { bytes: sheetIn(request), choices, preview: true };
      const trial = await trialOf(
        importPastReadings(parts, upload, {
          ...author(request),
          earlier,
          dryRun: true,
          force: true,
        }),
      );
      return sendHtml(
        reply,
        await jobs.run.readingsPreview({ choices, ...trial }, clientGone(reply)),
      );
    },
  });

  app.post('/campaigns/:id/orders/preview', {
    config: { role: 'editor', bodyLimit: ordersLimit },
    schema: {
      params,
      querystring: lenient({ client: clientText, ...fileParameters }),
    },
    async handler(request, reply) {
      const { client = '', through, ...choices } = /** @type {Choices} */ (request.query);
      const collection = await requireCollection(db, request.params.id);
      // Saving names the client that the page shows, so the preview must be of that one too.
      if ((collection.client ?? '') !== client)
        throw new Problem(
          'invalid_request',
          'The campaign has another client now. Load this page again.',
        );
      const upload = {
        bytes: sheetIn(request, 'Give a shop’s export or a sheet.'),
        choices,
        preview: true,
      };
      const how = { ...author(request), client, through, dryRun: true };
      const trial = await trialOf(importOrderFile(parts, upload, how));
      // Saving names this, and so settles what the preview shows or nothing.
      if (trial.result?.etag) reply.header('etag', trial.result.etag);
      const args = { choices, through, ...trial };
      return sendHtml(reply, await jobs.run.ordersPreview(args, clientGone(reply)));
    },
  });

  // Viewers type dates too, into the filters of lists.
  app.get('/fields/date', {
    config: { role: 'viewer' },
    schema: {
      querystring: closed(
        {
          text: { type: 'string', maxLength: 100 },
          takes: { type: 'string', enum: /** @type {const} */ (['day', 'time', 'either']) },
          min: dayOrNone,
          max: dayOrNone,
        },
        ['text'],
      ),
    },
    async handler(request, reply) {
      const read = await jobs.run.readField({ kind: 'date', ...request.query }, clientGone(reply));
      return sendJson(reply, JSON.stringify(read));
    },
  });

  app.post('/fields/:kind', {
    config: { role: 'editor' },
    schema: {
      params: closed({ kind: { type: 'string', enum: FIELD_KINDS } }, ['kind']),
      querystring: closed({
        role: { type: 'string', maxLength: 30 },
        currency: { type: 'string', pattern: '^(?:[A-Z]{3})?$' },
        campaign: idText,
      }),
    },
    async handler(request, reply) {
      const bytes = bytesOf(request);
      const field = { ...request.params, ...request.query, text: decodeText(bytes) };
      const read = await uploads.inThread({ bytes }, () =>
        jobs.run.readField(field, clientGone(reply)),
      );
      return sendJson(reply, JSON.stringify(read));
    },
  });
}
