// What a job thread makes of a file of orders.
import { findMappings } from '../collections/mapping-queries.js';
import { freeHandedOver } from '../platform/cluster/handing-over.js';
import { readOrdersSheet } from '../sheets/orders/orders-sheet.js';
import { showQuestions } from '../sheets/questions.js';
import { asking } from '../sheets/uploads.js';
import { packOrders } from './order.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Choices } from '../sheets/choices.js' */

/** @typedef {{ bytes: Uint8Array, choices: Choices, charset?: string, preview?: boolean }} OrdersUpload */

/**
 * No question can be waived, as an order that is misread may settle a commission.
 * @param {Queries} db
 * @param {OrdersUpload & { now: number }} upload
 */
export function readOrdersUpload(db, upload) {
  const { bytes, choices, charset, preview, now } = upload;
  return asking({ strict: true, preview }, async (asked) => {
    const { orders, ...read } = await readOrdersSheet(bytes, asked, {
      choices,
      charset,
      preview,
      now,
      recall: (wanted) => findMappings(db, wanted),
      onScanned: () => freeHandedOver(upload),
    });
    const questions = showQuestions(asked.questions);
    return { ...read, parts: questions.length > 0 ? [] : packOrders(orders), questions };
  });
}
