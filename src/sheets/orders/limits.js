// The most that one import of orders can hold.
import { Problem } from '../../platform/problems.js';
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
