import { Ajv } from 'ajv';

import { parseVideo } from '../campaign/links.js';
import { isCurrency } from '../campaign/money.js';
import { MAX_TEXT, checkSize, faultsOf, isPlainText, textRule } from '../campaign/terms.js';
import { TIME_RULE, iso, parseTime } from '../campaign/time.js';
import { MAX_ERRORS, Problem, badEntries, messageOf } from '../problems.js';
import { collectionBody, dealBody, readingsBody, videosBody } from './request-schemas.js';
import { reasonOf } from './schema-errors.js';

/** @import { Edit } from '../campaign/edits.js' */
/** @import { DraftTerms } from '../campaign/terms.js' */
/** @import { BadEntry } from '../problems.js' */

// Ajv has no limit on the errors that it collects, and millions of them take many seconds.
const stopEarly = (/** @type {string} */ code) =>
  code.replaceAll('errors++;', `if (++errors >= ${MAX_ERRORS}) throw vErrors;`);
const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  allowUnionTypes: true,
  code: { process: stopEarly },
});

/** @type {(schema: object, body: unknown) => import('ajv').ErrorObject[]} */
function violationsOf(schema, body) {
  const validate = ajv.compile(schema);
  try {
    return validate(body) ? [] : (validate.errors?.splice(0) ?? []);
  } catch (thrown) {
    if (Array.isArray(thrown)) return thrown;
    throw thrown;
  }
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** @param {Uint8Array} bytes */
function parseJson(bytes) {
  // Windows PowerShell saves files as UTF-16.
  const decoder =
    bytes[0] === 0xff
      ? new TextDecoder('utf-16le')
      : bytes[0] === 0xfe
        ? new TextDecoder('utf-16be')
        : utf8;
  try {
    return JSON.parse(decoder.decode(bytes));
  } catch (error) {
    const cause = bytes.length === 0 ? 'it is empty' : messageOf(error);
    throw new Problem(
      'invalid_json',
      `The body is not valid JSON in UTF-8: ${cause}. Nothing was stored.`,
    );
  }
}

/** @param {string} key */
const escaped = (key) => key.slice(0, 100).replaceAll('~', '~0').replaceAll('/', '~1');

/** Collects the bad entries of one body, so that the reply names them all. */
class Inspection {
  /** @type {BadEntry[]} */
  errors = [];

  /** @type {(pointer: string, value: unknown, reason: string) => void} */
  fault(pointer, value, reason) {
    if (this.errors.length < MAX_ERRORS) this.errors.push({ pointer, value, reason });
  }

  /** @type {(pointer: string, text: unknown) => string[]} the id, or nothing */
  video(pointer, text) {
    if (typeof text !== 'string') return [];
    const parsed = parseVideo(text);
    if ('id' in parsed) return [parsed.id];
    this.fault(pointer, text, parsed.reason);
    return [];
  }

  /** @type {(pointer: string, list: unknown) => string[]} */
  videos(pointer, list) {
    if (!Array.isArray(list)) return [];
    /** @type {Set<string>} */
    const ids = new Set();
    for (let index = 0; index < list.length && this.errors.length < MAX_ERRORS; index++) {
      for (const id of this.video(`${pointer}/${index}`, list[index])) ids.add(id);
    }
    return [...ids];
  }

  /** @type {(pointer: string, text: string) => number} */
  time(pointer, text) {
    const time = parseTime(text);
    if (time === null) this.fault(pointer, text, `the time ${TIME_RULE}`);
    return time ?? 0;
  }

  /** @type {(pointer: string, given: Record<string, any>) => DraftTerms} */
  deal(pointer, given) {
    /** @param {Record<string, any>} object */
    const withoutNulls = (object) =>
      Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
    /** @type {DraftTerms} */
    const terms = {
      ...withoutNulls(given),
      videos: this.videos(`${pointer}/videos`, given.videos),
    };
    terms.creator = terms.creator?.trim() || undefined;
    if (terms.agreed) terms.agreed = withoutNulls(terms.agreed);
    if (terms.startsAt) {
      const starts = Object.entries(terms.startsAt).flatMap(([video, at]) => {
        const where = `${pointer}/startsAt/${escaped(video)}`;
        return this.video(where, video).map((id) => [id, iso(this.time(where, at))]);
      });
      terms.startsAt = Object.fromEntries(starts);
    }
    for (const { field, value, reason } of faultsOf(terms))
      this.fault(`${pointer}/${field}`, value, reason);
    return terms;
  }
}

/**
 * @template T
 * @param {Uint8Array} bytes
 * @param {object} schema
 * @param {(body: any, inspection: Inspection) => T} interpret gets a body of the schema's shape
 */
function read(bytes, schema, interpret) {
  const body = parseJson(bytes);
  const inspection = new Inspection();
  const violations = violationsOf(schema, body);
  if (violations.length === 0) {
    const result = interpret(body, inspection);
    if (inspection.errors.length === 0) return result;
  } else {
    for (const fault of violations) {
      const key = fault.params.additionalProperty ?? fault.params.missingProperty;
      const pointer =
        key === undefined ? fault.instancePath : `${fault.instancePath}/${escaped(key)}`;
      const name = key ?? (pointer.split('/').at(-1) || 'the body').replace(/^\d+$/, 'the entry');
      inspection.fault(
        pointer,
        key === undefined ? fault.data : Object(fault.data)[key],
        reasonOf(fault, name, 'field'),
      );
    }

    inspection.videos('/videos', body?.videos);
  }
  throw badEntries('invalid_body', inspection.errors);
}

/** @type {(bytes: Uint8Array) => Edit} */
export const readCollection = (bytes) =>
  read(bytes, collectionBody, (body, inspection) => {
    const { name } = body;
    const currency = body.currency && body.currency.trim().toUpperCase();
    if (!body.videos && !body.deals)
      inspection.fault(
        '/videos',
        undefined,
        'videos is missing; a collection needs "videos" or "deals"',
      );
    if (name && !isPlainText(name, MAX_TEXT))
      inspection.fault('/name', name, textRule('name', MAX_TEXT));
    if (typeof currency === 'string' && !isCurrency(currency)) {
      inspection.fault(
        '/currency',
        body.currency,
        'currency must be an ISO 4217 code, such as USD',
      );
    }
    const videos = inspection.videos('/videos', body.videos);
    checkSize(videos.length, 0);
    const deals = body.deals === undefined ? undefined : readDeals(body.deals ?? [], inspection);
    return { kind: 'put', videos, name, currency, deals };
  });

/** @type {(given: Record<string, any>[], inspection: Inspection) => DraftTerms[]} */
function readDeals(given, inspection) {
  const ids = new Set();
  /** @type {Map<string, number>} */
  const holders = new Map();
  return given.map((deal, index) => {
    const pointer = `/deals/${index}`;
    const terms = inspection.deal(pointer, deal);
    if (terms.id !== undefined && ids.has(terms.id))
      inspection.fault(`${pointer}/id`, terms.id, 'another deal has this id');
    ids.add(terms.id);
    terms.videos.forEach((video, place) => {
      const holder = holders.get(video);
      if (holder === undefined) holders.set(video, index);
      else
        inspection.fault(
          `${pointer}/videos/${place}`,
          video,
          `this video is already in the deal at /deals/${holder}`,
        );
    });
    return terms;
  });
}

/** @type {(bytes: Uint8Array) => Edit} */
export const readVideos = (bytes) =>
  read(bytes, videosBody, (body, inspection) => ({
    kind: 'addVideos',
    videos: inspection.videos('/videos', body.videos),
  }));

/** @type {(bytes: Uint8Array, id: string) => Edit} */
export const readDeal = (bytes, id) =>
  read(bytes, dealBody, (body, inspection) => {
    if ((body.id ?? id) !== id)
      inspection.fault('/id', body.id, `the id differs from "${id}" in the path`);
    return { kind: 'putDeal', deal: { ...inspection.deal('', body), id } };
  });

/** @type {(bytes: Uint8Array) => import('../store/import-readings.js').PastReadings} */
export const readReadings = (bytes) =>
  read(
    bytes,
    readingsBody,
    (/** @type {{ readings: Record<string, any>[] }} */ body, inspection) => ({
      readings: body.readings.map(
        ({ video, at, views = null, likes = null, comments = null }, index) => {
          const pointer = `/readings/${index}`;
          if ((views ?? likes ?? comments) === null)
            inspection.fault(`${pointer}/views`, null, 'a reading needs views, likes or comments');
          return {
            pointer,
            video: inspection.video(`${pointer}/video`, video)[0],
            at: inspection.time(`${pointer}/at`, at),
            views,
            likes,
            comments,
          };
        },
      ),
    }),
  );
