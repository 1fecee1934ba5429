// The deals that have no status, once the user has said what a blank one means.
import { nameKey } from '../../platform/text.js';
import { digest, itemsOf, memorised, recalled } from '../answers.js';
import { indexesOf } from '../mapping/columns.js';
import { rowsInWords, warning } from '../questions.js';
import { BLANK_STATUS, statusKey } from '../row-kinds.js';
import { stageOfDeal } from './stages.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { ColumnReport, Question } from '../questions.js' */
/** @import { Skipped } from '../table.js' */
/** @import { Line } from './rows.js' */
/** @import { Statuses } from './statuses.js' */

/**
 * Whether some rows are a deal, and none has a status. A deal's further rows need none of their own.
 * @type {(group: Line[], index: number | undefined) => boolean}
 */
export const isBlankDeal = (group, index) =>
  index !== undefined &&
  !stageOfDeal(group) &&
  group.every(({ source }) => !statusKey(source.cells[index])) &&
  group.some(({ values, label }) => !label && Object.keys(values).length > 0);

/** @param {Line[]} group */
const creatorOf = (group) => nameKey(String(group[0].values.creator ?? ''));

/**
 * Does with the deals that have no status what the user has said of a blank one. An answer that leaves
 * them out, or makes them proposals, does not pass to a later one that may be under way.
 * @param {Line[][]} groups the rows of each deal, which are changed
 * @param {ColumnReport[]} columns
 * @param {{ statuses: Statuses, stored: Terms[], skipped: Skipped[] }} sheet `skipped` is added to
 * @param {Memory} memory
 * @returns {Line[][]} those that are not left out
 */
export function applyBlankAnswer(groups, columns, { statuses, stored, skipped }, memory) {
  const answer = statuses.answers.get('');
  if (answer === undefined) return groups;
  const { choices, remembered, remember, ask } = memory;
  const [index] = indexesOf(columns, 'status');
  const isFresh = [choices.skipStatuses, choices.proposeStatuses].some((list) =>
    itemsOf(list).includes(BLANK_STATUS),
  );
  const booked = new Set(
    stored.flatMap(({ proposed, creator }) => (proposed ? [] : nameKey(creator ?? ''))),
  );
  /** @type {Set<string>} */
  const before = new Set(recalled(remembered, 'blankDeals'));
  /** @type {Set<string>} */
  const answered = new Set();
  /** @param {Line[]} group */
  function isCovered(group) {
    if (answer === true) return true;
    const videos = group.flatMap((line) => line.videos);
    // With no video, only its terms tell it from its creator's booked deal.
    const key = digest(JSON.stringify(videos.length > 0 ? videos : group[0].values));
    // A booked deal is never made a proposal unasked, so only leaving a row out can lose one.
    const isIdea = videos.length === 0 && (answer === 'proposed' || !booked.has(creatorOf(group)));
    if (isFresh || isIdea || before.has(key)) answered.add(key);
    return answered.has(key);
  }

  /** @type {number[]} */
  const doubted = [];
  const left = groups.filter((group) => {
    if (!isBlankDeal(group, index) || (answer === false && group[0].source.kept)) return true;
    if (!isCovered(group)) {
      if (!group[0].source.kept) doubted.push(...group.map(({ row }) => row));
      return true;
    }
    for (const line of group) {
      if (answer)
        Object.assign(line, { stage: answer === true ? 'booked' : answer, hasNoStatus: true });
      else skipped.push({ row: line.row, code: 'left_out', reason: 'it has no status' });
    }
    return answer;
  });
  remember.blankDeals = memorised(answered);
  if (doubted.length > 0) ask(questionAbout(doubted.sort((a, b) => a - b)));
  return left;
}

/** @type {(rows: number[]) => Question} */
function questionAbout(rows) {
  const [has, was] = rows.length > 1 ? ['have', 'were'] : ['has', 'was'];
  const value = rows.join();
  return warning('unread_status', {
    detail: `${rowsInWords(rows)} ${has} no status, but a video or a creator who is booked, and so ${was} read as going ahead, unlike the earlier rows with none. Is that right? A proposal needs a status that says so.`,
    flag: 'it has no status, and other rows with none are not booked',
    rows,
    answers: [
      { label: 'Live or booked', parameter: 'keepRows', value },
      { label: 'Cancelled or not agreed: leave it out', parameter: 'skipRows', value },
    ],
  });
}
