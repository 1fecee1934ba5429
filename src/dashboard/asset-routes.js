import { fileURLToPath } from 'node:url';
import { inPath, text } from '../platform/http/schemas.js';
import { packages } from '../platform/lazy.js';
import { Problem } from '../platform/problems.js';
import { forAnyone } from './html-replies.js';

/** @import { App } from '../platform/http/fastify.js' */

const OWN = fileURLToPath(new URL('./assets', import.meta.url));
const UPLOT = fileURLToPath(new URL('.', import.meta.resolve('uplot/dist/uPlot.iife.min.js')));

/**
 * Open to all, because the sign-in page and shared reports need them.
 * @param {App} app
 */
export async function assetRoutes(app) {
  const file = { ...text, pattern: '^\\w[\\w.-]{0,60}\\.(js|css|svg)$' };
  app.get('/assets/:file', {
    config: forAnyone,
    schema: { params: inPath({ file }) },
    async handler({ params, raw }, reply) {
      const root = params.file.startsWith('uPlot.') ? UPLOT : OWN;
      const options = { root, acceptRanges: false };
      const { statusCode, headers, stream } = await packages.send()(raw, params.file, options);
      if (statusCode >= 500) throw new Error(`The asset ${params.file} cannot be read.`);
      if (statusCode === 404) return reply.callNotFound();
      if (statusCode >= 400)
        throw new Problem('invalid_request', `The file cannot be sent as asked (${statusCode}).`);
      return reply.code(statusCode).headers(headers).send(stream);
    },
  });
}
