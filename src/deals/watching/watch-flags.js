// The flags about a deal's wait for its posts.
import { dateInWords, timeInWords } from '../../platform/in-words.js';
import { some } from '../../platform/text.js';
import { isDateAlone, iso } from '../../platform/time.js';
import { missingInWords } from '../delivery-flags.js';
import { REASONS, isFit, suggestionsOf, watchesOf } from './watch.js';

/** @import { FlagFacts, FlagType } from '../flag-type.js' */

/** @param {FlagFacts} deal */
const faultyWatches = (deal) =>
  watchesOf(deal)
    .map(({ watch }) => watch)
    .filter(({ fault }) => fault);

export const WATCH_FLAGS = /** @satisfies {Record<string, FlagType>} */ ({
  video_overdue: {
    label: 'Post overdue',
    tone: 'bad',
    cause: ({ late, terms }) => late && iso(Date.parse(String(terms.publishBy))),
    detail(deal) {
      const publishBy = String(deal.terms.publishBy);
      const due = isDateAlone(publishBy) ? dateInWords(publishBy) : timeInWords(publishBy);
      return deal.terms.deliverables
        ? `This was due by ${due}, and is still awaited: ${missingInWords(deal)}.`
        : `A post was due by ${due}, and is still awaited.`;
    },
  },
  upload_suggested: {
    label: 'Upload to review',
    tone: 'warn',
    // One that fits is news even if an unrelated one is newer.
    cause: (deal) =>
      suggestionsOf(deal)
        .filter((upload, place) => place === 0 || isFit(upload))
        .map(({ video }) => video)
        .join(),
    detail(deal) {
      const suggestions = suggestionsOf(deal);
      const [newest] = suggestions;
      const sentences = [
        `Its channel has ${some(suggestions.length, 'upload')} that may be for it, to accept or set aside.`,
        `The newest is “${newest.title ?? newest.video}”.`,
      ];
      const fit = suggestions.find(isFit);
      if (fit && fit !== newest) sentences.push(`Another is “${fit.title ?? fit.video}”.`);
      if (fit?.reason) sentences.push(`${REASONS[fit.reason]}.`);
      return sentences.join(' ');
    },
  },
  channel_unknown: {
    label: 'Channel not watched',
    tone: 'warn',
    cause: (deal) =>
      faultyWatches(deal)
        .map(({ channel }) => channel)
        .join(),
    detail: (deal) =>
      faultyWatches(deal)
        .map(({ fault }) => fault)
        .join(' '),
  },
});
