import { ID_PATTERN, MAX_DEALS, MAX_DEAL_VIDEOS, MAX_TEXT } from '../campaign/terms.js';

/** @type {(properties: Record<string, object>, required?: string[]) => Record<string, any>} */
export const closed = (properties, required = []) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

/** @type {(type: string, description: string) => object} */
const optional = (type, description) => ({ type: [type, 'null'], description });

export const id = { type: 'string', pattern: ID_PATTERN };
export const videoId = { type: 'string', description: "A video's id" };
export const time = { type: 'string', description: 'An ISO 8601 time with its zone, or a date' };
export const flag = (/** @type {string} */ description) => ({ type: 'boolean', description });

const videos = { type: 'array', items: { type: 'string' }, description: 'Video ids or links' };
const count = { type: ['integer', 'null'], minimum: 0, maximum: 1e13 };

export const dealTerms = {
  id: { ...id, type: ['string', 'null'] },
  creator: optional('string', "The creator's name"),
  videos: {
    ...videos,
    type: ['array', 'null'],
    description: `Up to ${MAX_DEAL_VIDEOS} ids or links`,
  },
  fee: optional('number', 'The flat fee'),
  cpm: optional('number', 'The price of 1,000 views, on top of the fee'),
  cap: optional('number', 'The most that the fee and the CPM amount come to together'),
  guaranteedViews: optional('integer', "Pooled over the deal's videos"),
  windowDays: optional('integer', 'The days in which views count; 30 by default'),
  startsAt: {
    ...optional('object', "By video, its window's start if not its publication"),
    additionalProperties: time,
  },
  expectedVideos: optional('integer', 'How many videos the deal will have in all'),
  agreed: {
    ...closed({
      views: optional('integer', 'Final views'),
      owed: optional('number', 'Final amount'),
      note: optional('string', 'Why'),
    }),
    ...optional('object', 'What the two sides settled on themselves'),
  },
};

export const dealBody = closed(dealTerms);

export const collectionBody = {
  ...closed({
    id: {
      type: 'string',
      description: "Ignored, so that a collection's body can be PUT back or to another id",
    },
    name: optional('string', `At most ${MAX_TEXT} characters`),
    currency: optional('string', 'An ISO 4217 code'),
    videos,
    deals: { type: ['array', 'null'], items: dealBody, maxItems: MAX_DEALS },
  }),
  examples: [{ name: 'Spring launch', videos: ['-4lB5EKS5Uk', 'https://youtu.be/-jlLkTtgWUk'] }],
};

export const videosBody = closed({ videos }, ['videos']);

export const readingsBody = closed(
  {
    readings: {
      type: 'array',
      items: closed(
        { video: { type: 'string' }, at: time, views: count, likes: count, comments: count },
        ['video', 'at'],
      ),
    },
  },
  ['readings'],
);

export const CURSOR_PATTERN = '^[0-9]{1,15}$';

export const limit = { type: 'integer', minimum: 1, maximum: 1000, default: 100 };
export const paging = {
  after: { type: 'string', pattern: CURSOR_PATTERN, description: 'The `next` of the page before' },
  limit,
};

/** @param {import('../sheets/choices.js').ChoiceList} choices */
export const choiceParameters = (choices) =>
  Object.fromEntries(
    Object.entries(choices).map(([name, choice]) => [
      name,
      { type: 'string', maxLength: MAX_TEXT, pattern: '^[^\\u0000]*$', ...choice },
    ]),
  );
