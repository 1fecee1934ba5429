import { pageSchema, paging } from '../platform/http/paging.js';
import { clientGone, sendJson } from '../platform/http/requests.js';
import {
  closed,
  dateTime,
  idText,
  oneOf,
  orNull,
  record,
  text,
  whole,
} from '../platform/http/schemas.js';
import { ACTIONS } from './trail.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { trailPage } from './trail-page.js' */

const change = record('Change', { from: {}, to: {} });

const entry = record(
  'AuditEntry',
  {
    id: whole,
    at: dateTime,
    by: text,
    action: oneOf('AuditAction', Object.keys(ACTIONS)),
    collection: orNull(text),
    deal: orNull(text),
    changes: { title: 'FieldChanges', type: 'object', additionalProperties: change },
  },
  { creator: text },
);

/**
 * @param {App} app
 * @param {{ jobs: Jobs<{ trailPage: typeof trailPage }> }} parts
 */
export async function trailRoutes(app, { jobs }) {
  app.get('/audit', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listAudit',
      tags: ['Payments'],
      summary: 'Who changed what, oldest first. It outlives what it describes',
      querystring: closed({ collection: idText, deal: idText, creator: idText, ...paging }),
      response: { 200: pageSchema(entry) },
    },
    handler: async ({ query }, reply) =>
      sendJson(reply, await jobs.json.trailPage({ ...query }, clientGone(reply))),
  });
}
