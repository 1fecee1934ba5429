// An old sheet must not bring back a deal that was removed by hand.
import { dealInWords } from '../../deals/deal-names.js';
import { dealTag } from '../../deals/deal.js';
import { canonical } from '../../deals/term-fields.js';
import { accepts, memorised, recalled } from '../answers.js';
import { accepting, warning } from '../questions.js';

/** @import { Memory } from '../answers.js' */
/** @import { Question } from '../questions.js' */
/** @import { Sheet, SheetContext } from './merge.js' */
/** @import { Placed } from './placing.js' */

const CODE = 'restores_deal';

/**
 * Leaves out each new deal that was removed by hand, and warns of it until the user has said whether
 * it comes back. That it stays removed is remembered for as long as its row has the same terms.
 * @param {Placed[]} placed is changed
 * @param {SheetContext['findRemoved']} findRemoved
 * @param {Sheet} sheet
 * @param {Memory} memory
 * @returns {Question[]}
 */
export function guardRemovals(
  placed,
  findRemoved,
  { exported },
  { choices, remembered, remember },
) {
  const before = new Set(recalled(remembered, 'keptRemovals'));
  // An export does not show that the user's own sheet has caught up.
  const after = new Set(exported ? before : []);

  const warnings = placed.splice(0).flatMap((place) => {
    const { row, old, terms } = place;
    const removed = old ? undefined : findRemoved(terms);
    if (!removed || accepts(choices, CODE, row)) {
      placed.push(place);
      return [];
    }
    const answer = dealTag(canonical({ ...terms, id: removed.id }), null);
    if (accepts(choices, 'stays_removed', row) || before.has(answer)) {
      after.add(answer);
      return [];
    }
    return warning(CODE, {
      detail: `Row ${row} would bring back ${dealInWords(removed)}, which was removed by hand. Is the sheet out of date?`,
      rows: [row],
      answers: [
        accepting('Yes, leave it out', `stays_removed:${row}`),
        accepting('No, bring it back', `${CODE}:${row}`),
      ],
    });
  });
  remember.keptRemovals = memorised(after);
  return warnings;
}
