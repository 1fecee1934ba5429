import { EVENT_TYPES } from '../campaign/events.js';
import { MILESTONE_DAYS } from '../campaign/milestones.js';
import { catalogue } from '../problems.js';
import { closed, dealTerms } from './request-schemas.js';

/** @type {(always: Record<string, object>, sometimes?: Record<string, object>) => Record<string, any>} */
export const record = (always, sometimes) =>
  closed({ ...always, ...sometimes, ...always }, Object.keys(always));
/** @param {Record<string, any>} schema */
export const orNull = (schema) => ({ ...schema, type: [schema.type, 'null'] });
/** @param {object} items */
const list = (items) => ({ type: 'array', items });
/** @param {string[]} values */
const oneOf = (...values) => ({ type: 'string', enum: values });
/** @type {(item: object, more?: Record<string, object>) => object} */
export const page = (item, more) => record({ items: list(item), next: orNull(text), ...more });

export const text = { type: 'string' };
export const time = { type: 'string', format: 'date-time' };
export const yesNo = { type: 'boolean' };
const whole = { type: 'integer' };
const count = orNull(whole);
const number = orNull({ type: 'number' });
const anything = { type: 'object', additionalProperties: true };
const source = oneOf('youtube', 'mock', 'custom');

export const problem = {
  type: 'object',
  required: ['type', 'title', 'status', 'code', 'detail'],
  properties: {
    type: text,
    title: text,
    status: whole,
    code: oneOf(...Object.keys(catalogue)),
    detail: text,
    errors: list({
      type: 'object',
      required: ['reason'],
      properties: { pointer: text, row: whole, value: {}, reason: text },
    }),
  },
};

export const terms = record({ id: text, videos: list(text) }, dealTerms);

const columns = list(record({ column: text, heading: orNull(text), role: orNull(text) }));
const skipped = list(
  record({ code: text, reason: text }, { row: whole, pointer: text, video: text, at: time }),
);

export const collection = record(
  { id: text, name: orNull(text), currency: orNull(text), videos: list(text), deals: list(terms) },
  {
    import: record({
      sheet: orNull(text),
      columns,
      rows: whole,
      skipped,
      changes: record({ added: anything, changed: anything, removed: anything }),
    }),
  },
);

export const collectionOutline = record({
  id: text,
  name: orNull(text),
  videoCount: whole,
  updatedAt: time,
});

const totals = {
  impressions: count,
  engagements: count,
  score: count,
  likes: count,
  comments: count,
  engagementRate: number,
  videos: record({
    total: whole,
    counted: whole,
    pending: whole,
    unavailable: whole,
    viewsHidden: whole,
    likesHidden: whole,
    commentsHidden: whole,
  }),
  complete: yesNo,
};
const cost = record({
  currency: orNull(text),
  total: number,
  booked: number,
  complete: yesNo,
  cpm: number,
  cpv: number,
  cpe: number,
});

export const stats = record({ ...totals, stale: yesNo, asOf: orNull(time), source }, { cost });
export const creator = record(
  { creator: orNull(text), channelIds: list(text), ...totals },
  { cost },
);

const point = orNull(record({ at: time, views: whole }));
const figure = {
  views: count,
  basis: oneOf('measured', 'interpolated', 'lastSeen', 'pending', 'expired', 'unknown'),
  before: point,
  after: point,
};

export const video = record({
  id: text,
  url: text,
  title: orNull(text),
  channelId: orNull(text),
  channelTitle: orNull(text),
  publishedAt: orNull(time),
  status: oneOf('pending', 'public', 'unlisted', 'unavailable'),
  views: count,
  likes: count,
  comments: count,
  engagementRate: number,
  readAt: orNull(time),
  viewsAtDay: record(
    Object.fromEntries(MILESTONE_DAYS.map((day) => [day, record(figure, { imported: yesNo })])),
  ),
  deal: orNull(text),
  creator: orNull(text),
});

export const deal = record(
  {
    id: text,
    videos: list(text),
    state: oneOf('booked', 'running', 'settled', 'unresolved'),
    views: count,
    owed: number,
    guarantee: orNull(
      record({ status: oneOf('pending', 'met', 'missed', 'unknown'), shortfall: count }),
    ),
    effectiveCpm: number,
    evidence: list(record({ video: text, deadline: orNull(time), ...figure }, { imported: yesNo })),
  },
  dealTerms,
);

export const event = record(
  { id: whole, type: oneOf(...EVENT_TYPES), at: time, collection: text, data: anything },
  { video: text, deal: text },
);

const countingChanges = list(record({ from: text, to: text, change: text }));
export const history = page(
  record({ at: time, impressions: count, engagements: count, counted: whole }),
  { countingChanges },
);
export const readings = page(
  record({ at: time, views: count, likes: count, comments: count, imported: yesNo }),
  { countingChanges },
);
export const importedReadings = record({ imported: whole, replaced: whole, skipped }, { columns });

const bucket = { used: whole, left: whole, forecast: whole };
const method = { state: text, detail: orNull(text), since: orNull(time), retryAt: orNull(time) };
const tier = record({ videos: whole, everySeconds: whole });

export const status = record({
  source,
  quota: record({ limit: whole, ...bucket, resetsAt: time, batchGetStats: record(bucket) }),
  upstream: record({ ...method, batchGetStats: record(method) }),
  tracker: record({ running: yesNo, fresh: tier, young: tier, old: tier }),
  retention: record({ days: whole, oldestReadingAt: orNull(time), firstDropAt: orNull(time) }),
  backlog: record({ pending: whole, due: whole, oldestDueSeconds: whole }),
  webhook: record({
    state: oneOf('off', 'ok', 'failing'),
    detail: orNull(text),
    since: orNull(time),
    undelivered: whole,
    dropped: whole,
  }),
});
