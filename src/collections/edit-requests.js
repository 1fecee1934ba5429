// What the routes that write to a collection have in common.
import { sendJson } from '../platform/http/requests.js';
import { described, yesNo } from '../platform/http/schemas.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */
/** @import { Author } from '../access/access.js' */
/** @import { Edit } from './preconditions.js' */

export const consentParameters = {
  force: described(
    yesNo,
    'Go ahead even if a settled amount changes, or a settled deal, a payment, or a figure that cannot be worked out again, is dropped',
  ),
  dryRun: described(yesNo, 'Answer as the write would, and store nothing'),
  keepSettled: described(
    yesNo,
    'false lets a settled deal be repriced or reopened. By default that is refused, with both amounts',
  ),
};

/**
 * @typedef {{ params: { id: string }, headers: FastifyRequest['headers'],
 *   query: { force?: boolean, dryRun?: boolean, keepSettled?: boolean } }} EditRequest
 */

/** @type {(request: EditRequest, author: Author) => Edit} */
export function editIn({ params, headers, query }, { by, now }) {
  return {
    id: params.id,
    by,
    now,
    ifMatch: headers['if-match'],
    ifNoneMatch: headers['if-none-match'],
    force: query.force,
    dryRun: query.dryRun,
    keepSettled: query.keepSettled,
  };
}

/**
 * A dry run makes nothing, so it has no ETag to give and is never 201.
 * @param {EditRequest} request
 * @param {FastifyReply} reply
 * @param {{ created?: boolean, etag?: string, json?: string }} saved
 */
export function sendSaved({ query: { dryRun } }, reply, { created, etag, json }) {
  if (etag && !dryRun) reply.header('etag', etag);
  if (json === undefined) return reply.code(204).send();
  return sendJson(reply.code(created && !dryRun ? 201 : 200), json);
}
