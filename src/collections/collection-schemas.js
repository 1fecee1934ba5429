import { dealBody, storedTerms, termSchemas } from '../deals/deal-schemas.js';
import {
  anyObject,
  closed,
  dateTime,
  described,
  listOf,
  numberOrNull,
  oneOf,
  orNull,
  record,
  text,
  whole,
  yesNo,
} from '../platform/http/schemas.js';
import { MAX_AMOUNT } from '../platform/money.js';
import { MAX_TEXT } from '../platform/text.js';
import { videoList } from '../videos/video-input.js';
import { MAX_DEALS } from './collection.js';

const MOST_MARKUP = 1000;

const details = {
  name: described(orNull(text), `At most ${MAX_TEXT} characters`),
  currency: described(orNull(text), 'An ISO 4217 code'),
  client: described(orNull(text), 'Whom the campaign is for'),
  archived: described(yesNo, 'Its videos are no longer read once their windows have closed'),
  budget: {
    type: ['number', 'null'],
    minimum: 0,
    maximum: MAX_AMOUNT,
    description: 'The most that its deals are meant to cost. It refuses nothing',
  },
  markup: {
    type: ['number', 'null'],
    minimum: 0,
    maximum: MOST_MARKUP,
    description: 'In per cent: what the client is billed on top of what each creator is owed',
  },
  instalments: described(termSchemas.instalments, 'The schedule of each new deal that gives none'),
};

export const detailsBody = {
  title: 'CollectionDetails',
  ...closed(details),
  examples: [{ client: 'An invented client' }],
};

export const collectionBody = {
  title: 'CollectionInput',
  ...closed({
    id: described(text, "Ignored, so that a collection's body can be PUT back or to another id"),
    ...details,
    videos: videoList,
    deals: { ...orNull(listOf(dealBody)), maxItems: MAX_DEALS },
  }),
  examples: [
    {
      name: 'Spring launch',
      currency: 'USD',
      videos: ['-4lB5EKS5Uk', 'https://youtu.be/-jlLkTtgWUk'],
    },
  ],
};

export const videosBody = {
  title: 'VideosInput',
  ...closed({ videos: videoList }, ['videos']),
  examples: [{ videos: ['https://youtu.be/1FEFpk-uIYo'] }],
};

export const sheetColumns = listOf(
  record(
    'SheetColumn',
    {
      column: text,
      heading: orNull(text),
      role: orNull(text),
      basis: oneOf('RoleBasis', ['documented', 'proposed', 'answered', 'remembered']),
      samples: listOf(text),
    },
    {
      scale: { type: 'number' },
      kept: described(yesNo, 'Whether it is kept in its deals’ fields'),
    },
  ),
);
export const skippedEntries = listOf(
  record(
    'Skipped',
    { code: text, reason: text },
    { row: whole, pointer: text, video: text, at: dateTime },
  ),
);

export const sheetWarnings = listOf(
  record(
    'SheetWarning',
    {
      code: text,
      detail: text,
      parameter: described(text, 'The query parameter of its first answer'),
      answers: listOf(record('SheetAnswer', { label: text, parameter: text, value: text })),
    },
    { column: text, rows: listOf(whole), required: yesNo },
  ),
);
export const strict = described(
  yesNo,
  'false takes what is proposed for a sheet’s open questions, and flags its deals',
);

export const collectionSchema = record(
  'Collection',
  {
    id: text,
    name: orNull(text),
    currency: orNull(text),
    client: orNull(text),
    archived: yesNo,
    budget: numberOrNull,
    markup: numberOrNull,
    videos: listOf(text),
    deals: listOf(storedTerms),
  },
  {
    instalments: details.instalments,
    import: record('SheetImport', {
      sheet: orNull(text),
      columns: sheetColumns,
      rows: whole,
      skipped: skippedEntries,
      unused: listOf(record('Unused', { row: whole, reason: text }, { column: text })),
      sums: listOf(
        record(
          'ColumnSum',
          {
            column: text,
            heading: orNull(text),
            role: text,
            sum: { type: 'number' },
          },
          { stated: record('StatedTotal', { row: whole, text }) },
        ),
      ),
      warnings: sheetWarnings,
      changes: record('Changes', { added: anyObject, changed: anyObject, removed: anyObject }),
    }),
  },
);

export const outlineSchema = record('CollectionOutline', {
  id: text,
  name: orNull(text),
  videoCount: whole,
  updatedAt: dateTime,
  client: orNull(text),
  archived: yesNo,
});
