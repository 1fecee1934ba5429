import { lazy, packages } from '../lazy.js';
import { Problem, badEntries } from '../problems.js';
import { ID_PATTERN, ID_RULE } from '../text.js';
import { CURSOR_PATTERN, DATED_CURSOR_PATTERN, KEYED_CURSOR_PATTERN } from './paging.js';

/** @import { ErrorObject, ValidateFunction } from 'ajv' */
/** @import { Schema } from './schemas.js' */

const ajv = lazy(
  () => new (packages.ajv().Ajv)({ allErrors: true, allowUnionTypes: true, useDefaults: true }),
);

const CURSOR_RULE = 'must be the "next" value of the page before';

/** @type {Record<string, string>} */
const PATTERN_RULES = {
  [ID_PATTERN]: `must be ${ID_RULE} and not only dots`,
  [CURSOR_PATTERN]: CURSOR_RULE,
  [KEYED_CURSOR_PATTERN]: CURSOR_RULE,
  [DATED_CURSOR_PATTERN]: CURSOR_RULE,
};

/**
 * One schema violation in plain words.
 * @param {ErrorObject} fault
 * @param {string} name what it is about
 * @param {'field' | 'parameter'} kind
 */
function reasonOf({ keyword, params, message }, name, kind) {
  switch (keyword) {
    case 'additionalProperties':
      return `unknown ${kind} "${name.slice(0, 100)}"`;
    case 'required':
      return `${name} is missing`;
    case 'type':
      return `${name} must be of type ${String(params.type).replaceAll(',', ' or ')}`;
    case 'enum':
      return `${name} must be one of ${params.allowedValues.filter(Boolean).join(', ')}`;
    case 'pattern':
      return `${name} ${PATTERN_RULES[params.pattern] ?? message}`;
    default:
      return `${name} ${message}`;
  }
}

/**
 * The member that an error calls unknown or missing.
 * @type {(fault: ErrorObject) => string | undefined}
 */
const memberIn = ({ params }) => params.additionalProperty ?? params.missingProperty;

/**
 * A URL holds only text. What is not of its type stays text, to be refused.
 * @type {(value: unknown, type: unknown) => unknown}
 */
function fromUrl(value, type) {
  if (typeof value !== 'string' || value === '') return value;
  if (type === 'boolean' && (value === 'true' || value === 'false')) return value === 'true';
  return type === 'integer' && Math.round(+value) === +value ? +value : value;
}

/**
 * Fastify's validator. A body that may be large stays as bytes, for its handler to read off the
 * event loop.
 * @param {{ schema: Schema & { readBody?(bytes: Uint8Array): unknown }, httpPart?: string }} part
 */
export function compileValidator({ schema, httpPart }) {
  if (httpPart === 'body') return compileBodyValidator(schema.readBody);
  /** @type {ValidateFunction | undefined} Compiling for every route would double a worker's start. */
  let validate;
  const typed = Object.entries(propertiesOf(schema)).filter(([, { type }]) => type !== 'string');

  return (/** @type {Record<string, unknown>} */ values) => {
    for (const [name, { type }] of typed)
      if (name in values) values[name] = fromUrl(values[name], type);
    validate ??= ajv().compile(schema);
    if (validate(values)) return true;
    const entries = (validate.errors ?? []).map((fault) => {
      const name = memberIn(fault) ?? fault.instancePath.slice(1);
      const pointer = `${httpPart === 'querystring' ? '?' : ':'}${name}`;
      return { pointer, value: values[name], reason: reasonOf(fault, name, 'parameter') };
    });
    return { error: badEntries('invalid_request', entries) };
  };
}

/** @param {(bytes: Uint8Array) => unknown} [readBody] */
function compileBodyValidator(readBody) {
  if (!readBody) return () => true;
  return (/** @type {Uint8Array | null} */ bytes) => {
    try {
      return { value: readBody(bytes ?? new Uint8Array()) };
    } catch (error) {
      if (error instanceof Problem) return { error };
      throw error;
    }
  };
}

/** @param {Schema} schema */
const propertiesOf = (schema) => /** @type {Record<string, Schema>} */ (schema.properties ?? {});

/**
 * A JSON pointer one step further down.
 * @param {string} pointer
 * @param {string} key
 */
export function pointerTo(pointer, key) {
  return `${pointer}/${key.slice(0, 100).replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

/** @typedef {{ whole: (value: unknown) => boolean, top?: ValidateFunction }} Validators */

/** @type {WeakMap<Schema, Validators>} */
const validators = new WeakMap();

/** @param {Schema} schema */
function validatorsOf(schema) {
  let own = validators.get(schema);
  // Under `if`, Ajv stops at the first error.
  if (!own) validators.set(schema, (own = { whole: ajv().compile({ if: schema, else: false }) }));
  return own;
}

/**
 * The schema without what it asks of an object's members or an array's items.
 * @param {Schema} schema
 */
const topOf = (schema) => ({
  ...schema,
  ...('items' in schema && { items: true }),
  ...('properties' in schema && {
    properties: Object.fromEntries(Object.keys(propertiesOf(schema)).map((name) => [name, true])),
  }),
  ...(typeof schema.additionalProperties === 'object' && { additionalProperties: true }),
});

/**
 * How a value departs from its schema. Ajv would take many seconds to collect millions of errors,
 * so it is asked about one level at a time, for as long as the caller wants more.
 * @param {Schema} schema
 * @param {unknown} value
 * @param {string} [pointer]
 * @returns {Generator<{ pointer: string, value: unknown, reason: string }>}
 */
export function* violationsOf(schema, value, pointer = '') {
  const own = validatorsOf(schema);
  if (own.whole(value)) return;

  own.top ??= ajv().compile(topOf(schema));
  const name = (pointer.split('/').at(-1) || 'the body').replace(/^\d+$/, 'the entry');
  own.top(value);
  for (const fault of own.top.errors?.splice(0) ?? []) {
    const key = memberIn(fault);
    const reason = reasonOf(fault, key ?? name, 'field');
    if (key === undefined) yield { pointer, value, reason };
    else yield { pointer: pointerTo(pointer, key), value: Object(value)[key], reason };
  }
  if (typeof value !== 'object' || value === null) return;

  const members = /** @type {Record<string, unknown>} */ (value);
  const list = Array.isArray(value) ? value : null;
  const each = list ? schema.items : schema.additionalProperties;
  const named = list ? {} : propertiesOf(schema);
  for (const key of each ? (list?.keys() ?? Object.keys(value)) : Object.keys(named)) {
    const part = /** @type {Schema} */ (each || named[key]);
    if (members[key] !== undefined && !validatorsOf(part).whole(members[key]))
      yield* violationsOf(part, members[key], pointerTo(pointer, String(key)));
  }
}
