// The most that one import of orders can hold.
import { MAX_ERRORS, Problem } from '../../platform/problems.js';
import { numberInWords } from '../../platform/text.js';

export const MAX_ORDERS = 200_000;
export const MAX_ORDER_ROWS = 500_000;
export const MAX_ORDER_ID = 100;

/** Only text is read a piece at a time. JSON and a workbook are held whole, at many times their size. */
export const MAX_ORDER_MB = { text: 120, json: 32, workbook: 10 };

export const SPLIT_IT = 'Export fewer days at a time, and send each file.';

/** @param {number} count */
export function checkOrderCount(count) {
  if (count <= MAX_ORDERS) return;
  const most = numberInWords(MAX_ORDERS);
  throw new Problem('too_large', `One import can have at most ${most} orders. ${SPLIT_IT}`);
}

/**
 * Has a refusal say so if its list of faults is full.
 * @param {Problem} problem
 */
export function noteCutList(problem) {
  if ((problem.extra.errors?.length ?? 0) < MAX_ERRORS) return problem;
  const note = `The list stops at ${MAX_ERRORS} faults, so there may be more.`;
  return new Problem(problem.code, `${problem.message} ${note}`, problem.extra);
}
