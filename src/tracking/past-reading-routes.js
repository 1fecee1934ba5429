import {
  sheetColumns,
  sheetWarnings,
  skippedEntries,
  strict,
} from '../collections/collection-schemas.js';
import { consentParameters } from '../collections/edit-requests.js';
import { amountChange } from '../deals/outcome-schemas.js';
import { isJson } from '../platform/http/json-body.js';
import {
  bytesOf,
  charsetOf,
  sendJson,
  timeParameter,
  withMember,
} from '../platform/http/requests.js';
import {
  closed,
  inPath,
  jsonOrSheet,
  listOf,
  noBody,
  record,
  timeText,
  whole,
  yesNo,
} from '../platform/http/schemas.js';
import { DAY, floorTo, iso } from '../platform/time.js';
import { videoId, videoParameter } from '../videos/video-input.js';
import { earlierParameter, importPastReadings } from './past-reading-importer.js';
import { readingsBody } from './past-reading-input.js';

/** @import { AuthorOf } from '../access/access.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { ImporterParts } from './past-reading-importer.js' */

const tags = ['Time'];
const imported = record(
  'ImportedReadings',
  {
    imported: whole,
    replaced: whole,
    dealsChanged: whole,
    changes: listOf(amountChange),
    skipped: skippedEntries,
  },
  { columns: sheetColumns, warnings: sheetWarnings },
);

/**
 * @param {App} app
 * @param {ImporterParts & { sheetParameters: { readings: object }, author: AuthorOf, now: () => number }} parts
 */
export async function pastReadingRoutes(app, parts) {
  const { write, sheetParameters, author, now } = parts;
  // A fixed date would soon be past retention, and the examples would import nothing.
  const yesterday = iso(floorTo(now() - DAY, DAY));
  const example = { readings: [{ video: videoId.examples[0], at: yesterday, views: 90_000 }] };

  app.post('/readings', {
    config: { role: 'editor' },
    schema: {
      operationId: 'importReadings',
      tags,
      summary: 'Enter counts or import past readings of tracked videos, from JSON or a sheet',
      querystring: closed({
        ...consentParameters,
        earlier: earlierParameter,
        strict,
        ...sheetParameters.readings,
      }),
      body: jsonOrSheet({ ...readingsBody, examples: [example] }),
      response: { 200: imported },
    },
    async handler(request, reply) {
      const { force, dryRun, keepSettled, earlier, strict = true, ...choices } = request.query;
      const bytes = bytesOf(request);
      const json = isJson(bytes, request.headers['content-type']);
      const upload = { bytes, choices, strict, charset: charsetOf(request) };
      const { input, report, skipped, ...counts } = await importPastReadings(parts, upload, {
        ...author(request),
        json,
        force,
        dryRun,
        keepSettled,
        earlier,
      });
      return sendJson(
        reply,
        withMember(JSON.stringify({ ...counts, ...report }), 'skipped', skipped),
      );
    },
  });

  app.delete('/videos/:videoId/readings', {
    config: { role: 'editor' },
    schema: {
      operationId: 'deleteReading',
      tags,
      summary: 'Remove an imported reading, or all that one import gave a video',
      params: inPath({ videoId }),
      querystring: closed(
        {
          at: { ...timeText, examples: [yesterday] },
          wholeImport: {
            ...yesNo,
            description: "Also remove the video's readings that were imported with it",
          },
          importedAt: {
            ...timeText,
            description: 'Remove nothing unless the reading is still that of the import made then',
          },
          ...consentParameters,
        },
        ['at'],
      ),
      response: { 204: noBody },
    },
    async handler(request, reply) {
      const { params, query } = request;
      const video = videoParameter(params.videoId);
      await write.removeReadings({
        ...query,
        video,
        at: Number(timeParameter('at', query.at)),
        expectedImport: timeParameter('importedAt', query.importedAt),
        ...author(request),
      });
      return reply.code(204).send();
    },
  });
}
