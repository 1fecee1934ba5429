import { pageSchema, paging } from '../platform/http/paging.js';
import { clientGone, sendJson } from '../platform/http/requests.js';
import {
  closed,
  described,
  fileOf,
  idText,
  inPath,
  noBody,
  text,
} from '../platform/http/schemas.js';
import { EXPORT_TYPES, sendFile } from '../reports/export-reply.js';
import { FORMAT_NAMES } from './files/formats.js';
import { loadPayoutSettings } from './files/settings-commands.js';
import { settingsPatch, settingsSchema } from './files/settings.js';
import { markingBody, runBody, runOutlineSchema, runSchema, runState } from './run-schemas.js';

/** @import { AuthorOf } from '../access/access.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { savePayoutSettings } from './files/settings-commands.js' */
/** @import { runCommands } from './run-commands.js' */

const tags = ['Payment runs'];
const params = inPath({ id: { ...idText, examples: ['month-end'] } });
const querystring = closed({});

/**
 * @param {App} app
 * @param {object} parts
 * @param {Queries} parts.db
 * @param {Jobs<typeof import('./run-pages.js')>} parts.jobs
 * @param {Writes<typeof runCommands & { savePayoutSettings: typeof savePayoutSettings }>} parts.write
 * @param {AuthorOf} parts.author
 */
export async function runRoutes(app, { db, jobs, write, author }) {
  app.get('/runs', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listRuns',
      tags,
      summary: 'The payment runs, the latest first',
      querystring: closed({ state: runState, ...paging }),
      response: { 200: pageSchema(runOutlineSchema) },
    },
    handler: async ({ query }, reply) =>
      sendJson(reply, await jobs.json.runsPage({ ...query }, clientGone(reply))),
  });

  app.put('/runs/:id', {
    config: { role: 'editor' },
    schema: {
      operationId: 'makeRun',
      tags,
      summary: 'Freeze the amounts and payees of some bills. Repeating it changes nothing',
      params,
      querystring,
      body: runBody,
      response: { 200: runSchema, 201: runSchema },
    },
    async handler(request, reply) {
      const { created, etag, json } = await write.makeRun({
        id: request.params.id,
        bills: request.body.bills,
        ...author(request),
      });
      return sendJson(reply.code(created ? 201 : 200).header('etag', etag), json);
    },
  });

  app.get('/runs/:id', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getRun',
      tags,
      summary: 'A run, with what has changed in its bills. The ETag stands for those changes',
      params,
      querystring,
      response: { 200: runSchema },
    },
    async handler({ params: { id } }, reply) {
      const { etag, json } = await jobs.run.runWithTag({ id }, clientGone(reply));
      return sendJson(reply.headers({ etag, 'cache-control': 'no-store' }), json);
    },
  });

  app.get('/runs/:id/file', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getRunFile',
      tags,
      summary: "A run's file for a bank or a ledger",
      params,
      querystring: closed({
        format: { title: 'RunFileFormat', type: 'string', enum: FORMAT_NAMES, default: 'csv' },
        currency: described({ ...text, pattern: '^[A-Z]{3}$' }, 'Where a file holds only one'),
        part: {
          type: 'integer',
          minimum: 1,
          maximum: 1000,
          description: 'Where the run has several files',
        },
      }),
      response: { 200: fileOf(EXPORT_TYPES.csv) },
    },
    async handler({ params: { id }, query }, reply) {
      const { name, bytes } = await jobs.run.runFile({ id, ...query }, clientGone(reply));
      return sendFile(reply.header('cache-control', 'no-store'), name, 'csv', bytes);
    },
  });

  app.put('/runs/:id/paid', {
    config: { role: 'editor' },
    schema: {
      operationId: 'markRunPaid',
      tags,
      summary: "Record a run's payments, once however often this is sent",
      params,
      querystring,
      body: markingBody,
      response: { 200: runSchema },
    },
    async handler(request, reply) {
      const { etag, json } = await write.markRunPaid({
        id: request.params.id,
        ...request.body,
        ifMatch: request.headers['if-match'],
        ...author(request),
      });
      return sendJson(reply.header('etag', etag), json);
    },
  });

  app.delete('/runs/:id', {
    config: { role: 'editor' },
    schema: {
      operationId: 'cancelRun',
      tags,
      summary: 'Cancel a run that is not paid. Its bills can go into another',
      params,
      querystring,
      response: { 204: noBody },
    },
    async handler(request, reply) {
      await write.cancelRun({ id: request.params.id, ...author(request) });
      return reply.code(204).send();
    },
  });

  app.get('/payout-settings', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getPayoutSettings',
      tags,
      summary: 'What the files of runs are told of your bank and ledger',
      querystring,
      response: { 200: settingsSchema },
    },
    handler: () => loadPayoutSettings(db),
  });

  app.patch('/payout-settings', {
    config: { role: 'editor' },
    schema: {
      operationId: 'patchPayoutSettings',
      tags,
      summary: 'Change some of those settings. null clears one',
      querystring,
      body: settingsPatch,
      response: { 200: settingsSchema },
    },
    handler: (request) => write.savePayoutSettings({ patch: request.body, ...author(request) }),
  });
}
