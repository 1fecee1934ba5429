import { closed } from '../platform/http/schemas.js';
import { loadBrand } from './brand-commands.js';
import { brandPatch, brandSchema } from './brand.js';

/** @import { AuthorOf } from '../access/access.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { saveBrand } from './brand-commands.js' */

const tags = ['Share links'];

/**
 * @param {App} app
 * @param {{ db: Queries, write: Writes<{ saveBrand: typeof saveBrand }>, author: AuthorOf }} parts
 */
export async function brandRoutes(app, { db, write, author }) {
  app.get('/brand', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getBrand',
      tags,
      summary: 'Your team’s name and logo, which head every client’s report',
      querystring: closed({}),
      response: { 200: brandSchema },
    },
    handler: () => loadBrand(db),
  });

  app.patch('/brand', {
    config: { role: 'editor' },
    schema: {
      operationId: 'patchBrand',
      tags,
      summary: 'Change the name or the logo. null clears one. Final reports keep theirs',
      querystring: closed({}),
      body: brandPatch,
      response: { 200: brandSchema },
    },
    handler: (request) => write.saveBrand({ patch: request.body, ...author(request) }),
  });
}
