import { termSchemas } from '../deals/deal-schemas.js';
import { dealFields, figureFields } from '../deals/outcome-schemas.js';
import {
  dateTime,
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
import { videoFormat, videoStatus } from '../videos/video-input.js';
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
const cost = record('Cost', {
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
});

export const statsSchema = record(
  'Stats',
  { ...totals, stale: yesNo, asOf: orNull(dateTime), source: sourceSchema },
  { cost },
);
export const creatorSchema = record(
  'Creator',
  { creator: orNull(text), channelIds: listOf(text), ...totals },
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
});

export const dealSchema = record('Deal', dealFields, termSchemas);
