import { hash, randomBytes, randomUUID } from 'node:crypto';
import { Ajv } from 'ajv';
import { MAX_TEXT, isPlainText, textRule } from '../../campaign/terms.js';
import { TIME_RULE, iso, isoOrNull, parseTime } from '../../campaign/time.js';
import { Problem, badEntries, messageOf } from '../../problems.js';
import { pageOf } from '../../stats/lists.js';
import { hasExpired, listShares } from '../../store/shares.js';
import * as replies from '../reply-schemas.js';
import { closed, id, paging } from '../request-schemas.js';
import { reasonOf } from '../schema-errors.js';
import { bytesOf, route } from './route.js';

const tag = 'Share links';
const MAX_BODY = 8 * 2 ** 10;

const shareBody = closed({
  label: { type: ['string', 'null'], description: 'Whom it is for. The report does not show it' },
  showCosts: { type: 'boolean', description: 'Whether the report holds money; false by default' },
  expiresAt: { type: ['string', 'null'], description: 'An ISO 8601 time with its zone, or a date' },
});
const shareFields = {
  id: replies.text,
  label: replies.orNull(replies.text),
  showCosts: replies.yesNo,
  createdAt: replies.time,
  expiresAt: replies.orNull(replies.time),
  expired: replies.yesNo,
};

/** A secret is 256 random bits, so a fast hash is enough. @param {string} secret */
export const hashOfSecret = (secret) => hash('sha256', secret);

/** @param {import('../../store/tables.js').ShareRow} share @param {number} now */
export const showShare = (share, now) => ({
  id: share.id,
  label: share.label,
  showCosts: share.showCosts === 1,
  createdAt: iso(share.createdAt),
  expiresAt: isoOrNull(share.expiresAt),
  expired: hasExpired(share, now),
});

/** @param {Buffer} bytes none stand for the defaults */
function parseBody(bytes) {
  if (bytes.length > MAX_BODY)
    throw new Problem('too_large', `A share link's settings are at most ${MAX_BODY} bytes.`);
  try {
    const decoder = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8', { fatal: true });
    return JSON.parse(decoder.decode(bytes).trim() || '{}');
  } catch (error) {
    throw new Problem(
      'invalid_json',
      `The body is not valid JSON in UTF-8: ${messageOf(error)}. Nothing was stored.`,
    );
  }
}

/** @type {(body: any, validate: import('ajv').ValidateFunction, now: number) => { label: string | null, showCosts: number, expiresAt: number | null }} */
function settingsOf(body, validate, now) {
  validate(body);
  const errors = (validate.errors ?? []).map((fault) => {
    const name = fault.params.additionalProperty ?? fault.instancePath.slice(1);
    const reason = reasonOf(fault, name || 'the body', 'field');
    return { pointer: name && `/${name}`, value: name ? body[name] : body, reason };
  });
  /** @type {(name: string, reason: string) => void} */
  const fault = (name, reason) =>
    void errors.push({ pointer: `/${name}`, value: body[name], reason });

  if (typeof body?.label === 'string' && !isPlainText(body.label, MAX_TEXT))
    fault('label', textRule('label', MAX_TEXT));
  const expiresAt = typeof body?.expiresAt === 'string' ? parseTime(body.expiresAt) : undefined;
  if (expiresAt === null) fault('expiresAt', `expiresAt ${TIME_RULE}`);
  else if (hasExpired({ expiresAt: expiresAt ?? null }, now))
    fault('expiresAt', 'the expiry must be in the future');
  if (errors.length > 0) throw badEntries('invalid_body', errors);
  return {
    label: body.label?.trim() || null,
    showCosts: body.showCosts ? 1 : 0,
    expiresAt: expiresAt ?? null,
  };
}

/** @type {import('./route.js').Routes} */
export function shareRoutes(app, { config, db, write, now }) {
  const ajv = new Ajv({ allErrors: true, verbose: true, allowUnionTypes: true });

  route(
    app,
    'POST /collections/:id/shares',
    {
      tag,
      summary: 'Make a link to a read-only report. Only this reply holds its URL',
      query: {},
      body: shareBody,
      replies: { 201: replies.record({ ...shareFields, url: replies.text }) },
    },
    async (request, reply) => {
      const createdAt = now();
      const secret = randomBytes(32).toString('base64url');
      const share = {
        ...settingsOf(parseBody(bytesOf(request)), ajv.compile(shareBody), createdAt),
        id: randomUUID(),
        collectionId: request.params.id,
        secretHash: hashOfSecret(secret),
        createdAt,
      };
      await write('addShare', share);
      reply.code(201).header('cache-control', 'no-store');
      const origin = config.publicUrl ?? `http://${request.host}`;
      return { ...showShare(share, createdAt), url: `${origin}/share/${secret}` };
    },
  );

  route(
    app,
    'GET /collections/:id/shares',
    {
      tag,
      summary: 'The share links, oldest first, without their URLs',
      query: paging,
      replies: { 200: replies.page(replies.record(shareFields)) },
    },
    async ({ params, query }) => {
      const start = Number(query.after ?? 0);
      const rest = (await listShares(db, params.id)).slice(start);
      const shown = rest.map((share) => showShare(share, now()));
      return pageOf(shown, query.limit, () => start + query.limit);
    },
  );

  route(
    app,
    'DELETE /collections/:id/shares/:shareId',
    {
      tag,
      summary: 'Revoke a share link',
      params: { id, shareId: id },
      query: {},
      replies: { 204: null },
    },
    async ({ params }, reply) => {
      await write('revokeShare', { id: params.shareId, collectionId: params.id });
      return reply.code(204).send();
    },
  );
}
