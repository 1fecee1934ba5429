// What a statement says of each check, and of each time that a video or a link was missing.
import { showCheck } from '../../deals/watching/checks.js';
import { gapsWithin, viewsGainedIn } from '../../deals/watching/gaps.js';
import { MAIN_NETWORK, networkOf } from '../../networks/networks.js';
import { postTitle } from '../../videos/post-title.js';
import { duration, some, time } from '../format.js';

/** @import { Check } from '../../deals/watching/checks.js' */
/** @import { Part } from '../../deals/deal.js' */
/** @import { Gap } from '../../deals/watching/gaps.js' */

const share = new Intl.NumberFormat('en-US', { style: 'percent', maximumFractionDigits: 1 });

/**
 * Such as "from … to … (26 days). It gained 41,000 views meanwhile, 46% of those in its window."
 * @type {(gap: Gap, part: Part) => string}
 */
function gapInWords(gap, { video, figure, held, keepUntil }) {
  const length = gap.to > gap.from ? ` (${duration(gap.to - gap.from)})` : '';
  const end = gap.to === keepUntil ? ', when checking ended' : '';
  const span = gap.isOpen
    ? `since ${time(gap.from)}${length}.`
    : `from ${time(gap.from)} to ${time(gap.to)}${end}${length}.`;
  const gained = viewsGainedIn(gap);
  if (gained === null) return `${span} The views gained meanwhile are unknown.`;
  const counted = (figure ?? held?.before ?? video).views;
  // Checks can go on after the window has closed.
  const inWindow = counted && Number(viewsGainedIn(gap, counted)) / counted;
  const part = inWindow ? `: ${share.format(inWindow)} of those in its window` : '';
  return `${span} It gained ${some(gained, 'view')} meanwhile${part}${part && !figure ? ' so far' : ''}.`;
}

/** @type {(gaps: Gap[] | null | undefined, part: Part) => string[]} */
const gapsInWords = (gaps, part) =>
  gapsWithin(gaps, part.keepUntil).map((gap) => gapInWords(gap, part));

/**
 * When a video was not public, and whether it has gone.
 * @param {Part} part
 */
export function absencesInWords(part) {
  const { status, goneAt, publicAt, readAt } = part.video;
  const hasGone = status === 'unavailable' && (publicAt ?? readAt) !== null;
  return [
    ...(hasGone ? [`It was found unavailable on ${time(goneAt)}.`] : []),
    ...gapsInWords(part.gaps, part).map((words) => `Not public ${words}`),
  ];
}

/**
 * @param {Check} check
 * @param {Part} part
 */
export function checkOnPage(check, part) {
  const { status, checkedUntil } = showCheck(check, part);
  const { requirement, line, nearMiss, firstSeenAt, lastSeenAt, missingSince } = check;
  const { id, title } = part.video;
  const network = networkOf(id);
  const isRead = network === MAIN_NETWORK || part.video.channelId !== null;
  const gaps = gapsInWords(check.gaps, part).map((words) => `Missing ${words}`);
  const isUnbroken = gaps.length === 0 && gapsWithin(part.gaps, part.keepUntil).length === 0;
  const isOver = checkedUntil !== null && status !== 'unknown';
  const notes = [
    missingSince && gaps.length === 0 && `Missing since ${time(missingSince)}.`,
    nearMiss && `A near miss: ${nearMiss}.`,
    firstSeenAt &&
      (isUnbroken
        ? `Seen from ${time(firstSeenAt)} to ${time(lastSeenAt)}.`
        : `First seen on ${time(firstSeenAt)}, and last on ${time(lastSeenAt)}.`),
    !firstSeenAt &&
      status === 'unknown' &&
      (isRead
        ? `No reply from ${network.label} showed it while it had to hold.`
        : 'Nothing reads this post, so look at it yourself.'),
    part.video.status === 'unavailable' && 'The post is unavailable.',
    checkedUntil && `Checking ended on ${time(checkedUntil)}.`,
  ];
  return {
    video: id,
    title: postTitle({ id, title }),
    name: requirement === 'paidPromotion' ? 'Paid-promotion label' : requirement,
    verdict: isOver ? `was ${status}` : status,
    tone: status === 'missing' ? 'bad' : status === 'present' && !isOver ? 'good' : 'info',
    notes: notes.filter(Boolean).join(' '),
    line,
    lineIntro:
      missingSince && !nearMiss
        ? 'It stood in'
        : `The line ${status === 'unknown' || isOver ? 'was' : 'is'}`,
    gaps,
  };
}
