import type * as http from 'node:http';
import type * as fastify from 'fastify';
import type { FromSchema, JSONSchema } from 'json-schema-to-ts';
import type { BodyLimit } from './body.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The largest body of a content type, for a route that takes more than the usual. */
    bodyLimit?: (contentType?: string) => BodyLimit;
  }
}

/** Gives a route's `params`, `query` and small `body` the types that its schemas describe. */
export interface SchemaTypes extends fastify.FastifyTypeProvider {
  validator: this['schema'] extends { readBody(bytes: never): infer Body }
    ? Body
    : this['schema'] extends JSONSchema
      ? FromSchema<this['schema']>
      : unknown;
  serializer: unknown;
}

export type App = fastify.FastifyInstance<
  http.Server,
  http.IncomingMessage,
  http.ServerResponse,
  fastify.FastifyBaseLogger,
  SchemaTypes
>;
