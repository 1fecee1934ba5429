import { smallJson } from '../platform/http/json-body.js';
import { pageSchema, paging, sliceOf } from '../platform/http/paging.js';
import {
  closed,
  dateTime,
  described,
  idText,
  inPath,
  noBody,
  oneOf,
  orNull,
  record,
  text,
  yesNo,
} from '../platform/http/schemas.js';
import { listPeople, listTokens } from './people-queries.js';
import {
  LINK_DAYS,
  TOKEN_PREFIX,
  faultOfName,
  newPasswordLink,
  showPerson,
  showToken,
  tidyName,
} from './people.js';
import { ROLES } from './roles.js';
import { idFor, newSecret, originOf, repeatableHeaders } from './secrets.js';

/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { AuthorOf } from './access.js' */
/** @import { createPeopleCommands } from './people-commands.js' */
/** @import { Role } from './roles.js' */

const config = /** @type {const} */ ({ role: 'admin' });
const common = { tags: ['People'], querystring: closed({}) };
const role = oneOf('Role', [...ROLES]);
const params = inPath({ id: described(idText, 'The `id` that making it gave') });

const memberBody = {
  title: 'MemberInput',
  ...closed({ name: described(text, 'As the trail will show it'), role }, ['name', 'role']),
};
const roleBody = {
  title: 'RoleInput',
  ...closed({ role }, ['role']),
  examples: [{ role: 'viewer' }],
};

const tokenFields = { id: text, name: text, role, createdAt: dateTime };
const personFields = { ...tokenFields, hasPassword: yesNo, linkExpiresAt: orNull(dateTime) };
const person = record('Person', personFields);
const personWithLink = record('PersonWithLink', { ...personFields, url: text });

/** @type {(body: { name: string, role: Role }, faults: Faults) => { name: string, role: Role }} */
function memberIn(body, faults) {
  const name = tidyName(body.name);
  const fault = faultOfName(name);
  if (fault) faults.add('/name', body.name, fault);
  return { name, role: body.role };
}

const newMember = smallJson(memberBody, 'A name and a role are', memberIn);
const newRole = smallJson(roleBody, 'A role is', (/** @type {{ role: Role }} */ body) => body);

/**
 * @typedef {object} PeopleParts
 * @property {{ apiToken: string | null, publicUrl: string | null }} config
 * @property {Queries} db
 * @property {Writes<ReturnType<typeof createPeopleCommands>>} write
 * @property {AuthorOf} author
 */

/**
 * @param {App} app
 * @param {PeopleParts} parts
 */
export async function peopleRoutes(app, { config: settings, db, write, author }) {
  const needsAdmin = settings.apiToken === null;

  app.post('/people', {
    config,
    schema: {
      ...common,
      operationId: 'invitePerson',
      summary: `Invite someone. Only this reply holds their link, which works once, for ${LINK_DAYS} days`,
      headers: repeatableHeaders,
      body: { ...newMember, examples: [{ name: 'Ada Example', role: 'admin' }] },
      response: { 201: personWithLink },
    },
    async handler(request, reply) {
      const change = { ...author(request), needsAdmin, id: idFor(request) };
      const { link, url } = newPasswordLink(originOf(settings, request), change.now);
      const invited = await write.invitePerson({ ...change, ...request.body, link });
      reply.code(201).header('cache-control', 'no-store');
      return { ...invited, url };
    },
  });

  app.get('/people', {
    config,
    schema: {
      ...common,
      operationId: 'listPeople',
      summary: 'The people, by name',
      querystring: closed(paging),
      response: { 200: pageSchema(person) },
    },
    handler: async ({ query }) => sliceOf((await listPeople(db)).map(showPerson), query),
  });

  app.put('/people/:id', {
    config,
    schema: {
      ...common,
      operationId: 'changeRole',
      summary: "Change someone's role",
      params,
      body: newRole,
      response: { 200: person },
    },
    handler(request) {
      const { role } = request.body;
      return write.changeRole({ ...author(request), needsAdmin, id: request.params.id, role });
    },
  });

  app.post('/people/:id/link', {
    config,
    schema: {
      ...common,
      operationId: 'createPasswordLink',
      summary: 'Make a new one-time link, for a forgotten password or a lapsed invitation',
      params,
      response: { 201: personWithLink },
    },
    async handler(request, reply) {
      const change = { ...author(request), id: request.params.id };
      const { link, url } = newPasswordLink(originOf(settings, request), change.now);
      const linked = await write.giveLink({ ...change, link });
      reply.code(201).header('cache-control', 'no-store');
      return { ...linked, url };
    },
  });

  app.delete('/people/:id', {
    config,
    schema: {
      ...common,
      operationId: 'removePerson',
      summary: 'Remove someone, and end their sessions',
      params,
      response: { 204: noBody },
    },
    async handler(request, reply) {
      await write.removePerson({ ...author(request), needsAdmin, id: request.params.id });
      return reply.code(204).send();
    },
  });
}

/**
 * @param {App} app
 * @param {PeopleParts} parts
 */
export async function tokenRoutes(app, { db, write, author }) {
  app.post('/tokens', {
    config,
    schema: {
      ...common,
      operationId: 'createToken',
      summary: 'Make a token for a program. Only this reply holds it',
      headers: repeatableHeaders,
      body: { ...newMember, examples: [{ name: 'Finance export', role: 'viewer' }] },
      response: { 201: record('NewToken', { ...tokenFields, token: text }) },
    },
    async handler(request, reply) {
      const change = author(request);
      const { secret, secretHash } = newSecret(TOKEN_PREFIX);
      const token = {
        ...request.body,
        id: idFor(request),
        secretHash,
        createdAt: change.now,
      };
      await write.addToken({ ...change, token });
      reply.code(201).header('cache-control', 'no-store');
      return { ...showToken(token), token: secret };
    },
  });

  app.get('/tokens', {
    config,
    schema: {
      ...common,
      operationId: 'listTokens',
      summary: 'The tokens, oldest first, without their secrets',
      querystring: closed(paging),
      response: { 200: pageSchema(record('Token', tokenFields)) },
    },
    handler: async ({ query }) => sliceOf((await listTokens(db)).map(showToken), query),
  });

  app.delete('/tokens/:id', {
    config,
    schema: {
      ...common,
      operationId: 'revokeToken',
      summary: 'Revoke a token',
      params,
      response: { 204: noBody },
    },
    async handler(request, reply) {
      await write.revokeToken({ ...author(request), id: request.params.id });
      return reply.code(204).send();
    },
  });
}
