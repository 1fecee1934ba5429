import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import { page } from './page.js';

const OWN = fileURLToPath(new URL('../assets', import.meta.url));
const UPLOT = fileURLToPath(new URL('.', import.meta.resolve('uplot/dist/uPlot.iife.min.js')));

/** Open to all, because the sign-in page and shared reports need them. @param {import('fastify').FastifyInstance} app */
export async function assetRoutes(app) {
  await app.register(fastifyStatic, { root: OWN, serve: false });
  const file = { type: 'string', pattern: '^\\w[\\w.-]{0,60}\\.(js|css|svg)$' };
  page(app, 'GET /assets/:file', { open: true, params: { file } }, ({ params }, reply) =>
    reply.sendFile(params.file, params.file.startsWith('uPlot.') ? UPLOT : OWN),
  );
}
