import { fileURLToPath } from 'node:url';
import { inPath, text } from '../platform/http/schemas.js';
import { packages } from '../platform/lazy.js';
import { Problem } from '../platform/problems.js';
import { forAnyone } from './html-replies.js';

/** @import { App } from '../platform/http/fastify.js' */

const OWN = fileURLToPath(new URL('./assets', import.meta.url));

/** @param {string} file of a package */
const folderOf = (file) => fileURLToPath(new URL('.', import.meta.resolve(file)));
const UPLOT = folderOf('uplot/dist/uPlot.iife.min.js');
const FONT = folderOf('@fontsource-variable/inter/wght.css');

/**
 * Open to all, because the sign-in page and shared reports need them.
 * @param {App} app
 */
export async function assetRoutes(app) {
  const file = { ...text, pattern: '^\\w[\\w.-]{0,60}\\.(js|css|svg|woff2)$' };

  /** @type {(path: string, rootOf: (file: string) => string) => void} */
  function serve(path, rootOf) {
    app.get(`${path}/:file`, {
      config: forAnyone,
      schema: { params: inPath({ file }) },
      async handler({ params, raw }, reply) {
        const options = { root: rootOf(params.file), acceptRanges: false };
        const { statusCode, headers, stream } = await packages.send()(raw, params.file, options);
        if (statusCode >= 500) throw new Error(`The asset ${params.file} cannot be read.`);
        if (statusCode === 404) return reply.callNotFound();
        if (statusCode >= 400)
          throw new Problem('invalid_request', `The file cannot be sent as asked (${statusCode}).`);
        return reply.code(statusCode).headers(headers).send(stream);
      },
    });
  }

  serve('/assets', (name) => (name.startsWith('uPlot.') ? UPLOT : OWN));
  serve('/assets/font', () => FONT);
  serve('/assets/font/files', () => `${FONT}files`);
}
