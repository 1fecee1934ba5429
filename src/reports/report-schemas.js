import { termSchemas } from '../deals/deal-schemas.js';
import { dealFields, figureFields, salesSchema } from '../deals/outcome-schemas.js';
import { NETWORKS } from '../networks/networks.js';
import {
  dateTime,
  described,
  listOf,
  numberOrNull,
  orNull,
  record,
  text,
  whole,
  wholeOrNull,
  yesNo,
} from '../platform/http/schemas.js';
import { MILESTONE_DAYS } from '../videos/milestones.js';
import { entrySchema, networkName, videoFormat, videoStatus } from '../videos/video-input.js';
import { sourceSchema } from '../networks/source.js';

const totals = {
  impressions: wholeOrNull,
  engagements: wholeOrNull,
  score: wholeOrNull,
  likes: wholeOrNull,
  comments: wholeOrNull,
  engagementRate: numberOrNull,
  videos: record('VideoCounts', {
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
const cost = record(
  'Cost',
  {
    currency: orNull(text),
    total: numberOrNull,
    booked: numberOrNull,
    complete: yesNo,
    cpm: numberOrNull,
    cpv: numberOrNull,
    cpe: numberOrNull,
    paid: numberOrNull,
    windowCpm: numberOrNull,
    exposure: numberOrNull,
    committed: numberOrNull,
    proposed: numberOrNull,
    budget: numberOrNull,
    remaining: numberOrNull,
    billed: described(numberOrNull, 'To the client, for the deals that have such a price'),
    margin: described(numberOrNull, 'Billed less owed, over the deals for which both are known'),
    billedComplete: described(yesNo, 'Whether `billed` covers every booked deal'),
    sales: salesSchema,
  },
  { unsplit: { type: 'number', description: "The part of `total` that is no one network's" } },
);
const networkTotals = record(
  'NetworkTotals',
  {
    impressions: wholeOrNull,
    engagements: wholeOrNull,
    videos: totals.videos,
    entered: whole,
    asOf: orNull(dateTime),
  },
  { cost: record('NetworkCost', { total: numberOrNull, cpm: numberOrNull }) },
);
const networks = record(
  'Networks',
  {},
  Object.fromEntries(NETWORKS.map(({ name }) => [name, networkTotals])),
);

export const statsSchema = record(
  'Stats',
  { ...totals, stale: yesNo, asOf: orNull(dateTime), source: sourceSchema },
  { cost, networks },
);
export const creatorSchema = record(
  'Creator',
  { creator: orNull(text), creatorId: orNull(text), channelIds: listOf(text), ...totals },
  { cost },
);

const dayFigure = record('Figure', figureFields, { imported: yesNo });

export const videoSchema = record('Video', {
  id: text,
  url: text,
  title: orNull(text),
  channelId: orNull(text),
  channelTitle: orNull(text),
  publishedAt: orNull(dateTime),
  status: videoStatus,
  format: videoFormat,
  views: wholeOrNull,
  likes: wholeOrNull,
  comments: wholeOrNull,
  engagementRate: numberOrNull,
  readAt: orNull(dateTime),
  viewsAtDay: record(
    'ViewsAtDay',
    Object.fromEntries(MILESTONE_DAYS.map((day) => [day, dayFigure])),
  ),
  deal: orNull(text),
  creator: orNull(text),
  network: networkName,
  entered: orNull(entrySchema),
});

export const dealSchema = record('Deal', dealFields, termSchemas);
