import { DAY } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { START } from '../support/simulation.js';

export const ADA = 'UCinvented00000000000001';

/** Gives `@ada` an upload for each entry, which says how many `days` old it is. Returns their ids. */
export function publishAll(youtube, uploads) {
  youtube.setChannel(ADA, { handle: '@ada', title: 'Ada Example', username: 'oldada' });
  const ids = videoIds(uploads.length, 'u');
  uploads.forEach(({ days, ...changes }, place) =>
    youtube.publish(ADA, ids[place], { publishedAt: START - days * DAY, ...changes }),
  );
  return ids;
}

/** Uploads a week apart, the newest first. */
export const weekly = (count, changes) =>
  Array.from({ length: count }, (_, place) => ({
    days: 8 + 7 * place,
    views: 40_000 + 1000 * place,
    ...changes,
  }));
