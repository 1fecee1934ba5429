import { isOnMainNetwork } from '../networks/networks.js';
import { readJson, readTime } from '../platform/http/json-body.js';
import { closed, listOf, text, timeText, wholeOrNull } from '../platform/http/schemas.js';
import { readVideo } from '../videos/video-input.js';

/** @import { Counts } from '../networks/network.js' */
/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { Upload } from '../platform/http/uploads.js' */
/** @import { PastReading } from './past-readings.js' */

const count = { ...wholeOrNull, minimum: 0, maximum: 1e13 };
const reading = closed(
  {
    video: text,
    at: {
      ...timeText,
      description: 'When the counts were true. A count that is entered may say "now"',
    },
    views: count,
    likes: count,
    comments: count,
  },
  ['video', 'at'],
);

export const readingsBody = {
  title: 'ReadingsInput',
  ...closed({ readings: listOf({ title: 'ReadingInput', ...reading }) }, ['readings']),
};

/** @type {(body: { readings: (Partial<Counts> & { video: string, at: string })[] }, faults: Faults) => Partial<PastReading>[]} */
const toReadings = (body, faults) =>
  body.readings.map(({ video, at, views = null, likes = null, comments = null }, index) => {
    const pointer = `/readings/${index}`;
    if ((views ?? likes ?? comments) === null)
      faults.add(`${pointer}/views`, null, 'a reading needs views, likes or comments');
    const id = readVideo(`${pointer}/video`, video, faults) ?? '';
    return {
      pointer,
      video: id,
      at: at === 'now' && !isOnMainNetwork(id) ? undefined : readTime(`${pointer}/at`, at, faults),
      views,
      likes,
      comments,
    };
  });

/**
 * @param {Upload} upload
 * @returns {string} PastReadings as JSON
 */
export function readReadings({ bytes }) {
  return JSON.stringify({ readings: readJson(bytes, readingsBody, toReadings) });
}
