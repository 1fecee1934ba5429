import { isDeepStrictEqual } from 'node:util';
import { catalogue } from '../problems.js';
import { listOf, oneOf, text, whole } from './schemas.js';

/** @import { FastifySchema } from 'fastify' */

const badEntry = {
  title: 'BadEntry',
  type: 'object',
  required: ['reason'],
  properties: { pointer: text, row: whole, value: {}, reason: text },
};

const problem = {
  title: 'Problem',
  type: 'object',
  required: ['type', 'title', 'status', 'code', 'detail'],
  properties: {
    type: text,
    title: text,
    status: whole,
    code: oneOf('ErrorCode', Object.keys(catalogue)),
    detail: text,
    errors: listOf(badEntry),
  },
};

/**
 * Adds what is true of every route to one route's description.
 * @param {{ schema: FastifySchema, url: string, route: { config?: { role?: string } } }} route
 */
export function describeRoute({ schema, url, route }) {
  const replies = Object.entries(schema?.response ?? {}).map(([status, reply]) => [
    status,
    { ...reply, 'x-response-description': schema.summary },
  ]);
  const error = {
    description: 'An error',
    content: { 'application/problem+json': { schema: problem } },
  };
  const response = { ...Object.fromEntries(replies), default: error };
  const role = route.config?.role;
  const access = role === 'anyone' ? { security: [] } : { description: `Needs the ${role} role.` };
  return { url, schema: { ...schema, ...access, response } };
}

/**
 * Gives each schema that has a title one place among the components, so that a generated client has
 * one model for it, and puts the parameters of a path before those of its query.
 * @template {{ paths?: object, components?: object }} Document
 * @param {Document} document
 * @returns {Document}
 */
export function withNamedSchemas(document) {
  /** @type {Record<string, unknown>} */
  const schemas = {};
  const paths = JSON.parse(JSON.stringify(document.paths), (key, value) => {
    if (key === 'parameters') {
      /** @type {{ in: string }[]} */
      const all = value;
      return all.toSorted((a, b) => Number(b.in === 'path') - Number(a.in === 'path'));
    }
    if (typeof value?.title !== 'string' || !value.type) return value;
    // Those of a body are listed beside it.
    delete value.examples;
    if (!isDeepStrictEqual((schemas[value.title] ??= value), value))
      throw new Error(`Two different schemas have the title ${value.title}.`);
    return { $ref: `#/components/schemas/${value.title}` };
  });
  return { ...document, paths, components: { ...document.components, schemas } };
}

/**
 * Says how a token is sent, and whether one is needed. The document is made once, but inviting the
 * first person closes a running service, so the latter is asked each time that it is read.
 * @template {{ components?: object }} Document
 * @param {Document} document
 * @param {() => boolean} isOpen
 * @returns {Document}
 */
export function withSecurity(document, isOpen) {
  const token = {
    type: 'http',
    scheme: 'bearer',
    description: 'A token that an admin made on the Team page, or the value of `API_TOKEN`.',
  };
  return {
    ...document,
    components: { ...document.components, securitySchemes: { token } },
    get security() {
      return isOpen() ? [{}, { token: [] }] : [{ token: [] }];
    },
  };
}
