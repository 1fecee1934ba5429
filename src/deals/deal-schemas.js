import {
  closed,
  idText,
  listOf,
  oneOf,
  orNull,
  record,
  text,
  timeText,
  whole,
  yesNo,
} from '../platform/http/schemas.js';
import { videoList } from '../videos/video-input.js';
import { OCCASIONS } from './bills/instalments.js';
import { DELIVERABLE_FORMATS } from './deliverables.js';
import { TERMS } from './terms.js';

/** @import { Schema } from '../platform/http/schemas.js' */
/** @import { Term, TermGroup, ValueOfKind } from './terms.js' */

export const deliverableFormat = oneOf('DeliverableFormat', [...DELIVERABLE_FORMATS.keys()]);

/** @type {Record<keyof ValueOfKind, Schema>} */
const SCHEMA_OF_KIND = {
  id: idText,
  text,
  videos: videoList,
  amount: { type: 'number' },
  count: whole,
  percent: { type: 'number' },
  marks: videoList,
  choice: text,
  flag: yesNo,
  channel: text,
  time: timeText,
  texts: listOf(text),
  deliverables: listOf({
    title: 'Deliverable',
    ...closed(
      {
        format: deliverableFormat,
        count: orNull(whole),
        counted: orNull(yesNo),
        label: orNull(text),
        deliveredAt: orNull(timeText),
        video: orNull(text),
        share: orNull({ type: 'number' }),
      },
      ['format'],
    ),
  }),
  instalments: listOf({
    title: 'Instalment',
    ...closed(
      {
        on: oneOf('InstalmentOccasion', Object.keys(OCCASIONS)),
        percent: orNull({ type: 'number' }),
        amount: orNull({ type: 'number' }),
        at: orNull(timeText),
        netDays: orNull(whole),
      },
      ['on'],
    ),
  }),
  starts: { title: 'WindowStarts', type: 'object', additionalProperties: timeText },
  fields: { title: 'Fields', type: 'object', additionalProperties: text },
};

/**
 * Bounds are left to `faultsOf`, which sheets pass through too.
 * @type {(entries: Record<string, Term | TermGroup>) => Record<string, Schema>}
 */
function schemasOf(entries) {
  const schemas = Object.entries(entries).map(([name, entry]) => {
    const title = name[0].toUpperCase() + name.slice(1);
    const schema =
      'parts' in entry ? { title, ...closed(schemasOf(entry.parts)) } : schemaOf(title, entry);
    return [name, { ...schema, type: [schema.type, 'null'], description: entry.description }];
  });
  return Object.fromEntries(schemas);
}

/** @type {(title: string, term: Term) => Schema} */
function schemaOf(title, { kind, pair = {}, options }) {
  if (options) return { title, type: 'string', enum: [...Object.keys(options), null] };
  if (kind !== 'pairs') return SCHEMA_OF_KIND[kind];
  const parts = Object.entries(pair).map(([name, part]) => [name, SCHEMA_OF_KIND[part.kind]]);
  return listOf(record(`${title}Item`, Object.fromEntries(parts)));
}

export const termSchemas = schemasOf(TERMS);

export const dealBody = {
  title: 'DealInput',
  ...closed(termSchemas),
  examples: [
    {
      creator: 'Sample Creator',
      videos: ['-4lB5EKS5Uk'],
      fee: 1500,
      cpm: 20,
      cap: 4000,
      instalments: [{ on: 'booking', percent: 50 }],
    },
  ],
};

export const patchBody = {
  title: 'DealPatch',
  ...closed({
    ...termSchemas,
    startsAt: {
      ...termSchemas.startsAt,
      title: 'WindowStartsPatch',
      additionalProperties: orNull(timeText),
    },
    fields: { ...termSchemas.fields, title: 'FieldsPatch', additionalProperties: orNull(text) },
  }),
  examples: [{ cap: 5000, guaranteedViews: null }],
};

export const storedTerms = record('DealTerms', { id: text, videos: listOf(text) }, termSchemas);

export const dealId = { ...idText, examples: ['sample-creator'] };
