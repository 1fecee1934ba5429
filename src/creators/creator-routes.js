import {
  closed,
  idText,
  inPath,
  listOf,
  orNull,
  record,
  text,
  yesNo,
} from '../platform/http/schemas.js';
import { creatorPatch, mergeBody } from './creator-input.js';
import { creatorIdFor } from './creator.js';

/** @import { AuthorOf } from '../access/access.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { createCreatorCommands } from './creator-commands.js' */

export const creatorFields = {
  id: text,
  name: text,
  aliases: listOf(text),
  channel: orNull(text),
  instagram: orNull(text),
  email: orNull(text),
  payeeName: orNull(text),
  payeeId: orNull(text),
  isCompany: yesNo,
  notes: orNull(text),
};

export const ofCreator = inPath({
  id: { ...idText, examples: [creatorIdFor('Sample Creator', 0)] },
});

const common = {
  tags: ['Creators'],
  params: ofCreator,
  querystring: closed({}),
  response: { 200: record('CreatorRecord', creatorFields) },
};

/**
 * The writes to a creator's record.
 * @param {App} app
 * @param {{ write: Writes<ReturnType<typeof createCreatorCommands>>, author: AuthorOf }} parts
 */
export async function creatorRoutes(app, { write, author }) {
  app.patch('/creators/:id', {
    config: { role: 'editor' },
    schema: {
      ...common,
      operationId: 'patchCreator',
      summary: "Change some of a creator's details. null clears one",
      body: creatorPatch,
    },
    async handler(request, reply) {
      const { etag, creator } = await write.patchCreator({
        id: request.params.id,
        patch: request.body,
        ifMatch: request.headers['if-match'],
        ...author(request),
      });
      return reply.header('etag', etag).send(creator);
    },
  });

  app.post('/creators/:id/merge', {
    config: { role: 'editor' },
    schema: {
      ...common,
      operationId: 'mergeCreators',
      summary: "Give this creator another's deals and names",
      body: mergeBody,
    },
    async handler(request, reply) {
      const { etag, creator } = await write.mergeCreators({
        id: request.params.id,
        from: request.body.from,
        ...author(request),
      });
      return reply.header('etag', etag).send(creator);
    },
  });
}
