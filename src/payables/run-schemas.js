import { BILL_KEY_PATTERN } from '../deals/bills/bills.js';
import { allowFuture } from '../deals/payments.js';
import { readTime, smallJson } from '../platform/http/json-body.js';
import {
  closed,
  dateTime,
  described,
  idText,
  listOf,
  oneOf,
  orNull,
  record,
  text,
  timeText,
  yesNo,
} from '../platform/http/schemas.js';
import { iso } from '../platform/time.js';
import { amountTotals, ownerFields } from './list-routes.js';
import { CHANGE_CODES } from './run-changes.js';
import { MAX_RUN_BILLS, RUN_STATES, keyOfBill } from './run.js';

/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { Marking } from './run-commands.js' */
/** @import { BillKey, WantedBill } from './run.js' */

/** Room for a run's most bills, with the longest ids. */
const most = 512 * 2 ** 10;

const billKey = { collection: idText, deal: idText, key: { ...text, pattern: BILL_KEY_PATTERN } };

/** @type {(pointer: string, bills: BillKey[], faults: Faults) => void} */
function checkEachOnce(pointer, bills, faults) {
  const seen = new Set();
  bills.map(keyOfBill).forEach((key, place) => {
    if (seen.has(key)) faults.add(`${pointer}/${place}`, key, 'this bill is listed twice');
    seen.add(key);
  });
}

const wantedBill = record('WantedBill', billKey, {
  amount: described({ type: 'number' }, 'Refuse the run unless this is its balance'),
  currency: described(orNull(text), 'Likewise'),
});

export const runBody = smallJson(
  {
    title: 'RunInput',
    ...closed({ bills: { ...listOf(wantedBill), minItems: 1, maxItems: MAX_RUN_BILLS } }, [
      'bills',
    ]),
    examples: [{ bills: [{ collection: 'example', deal: 'sample-creator', key: '1' }] }],
  },
  'A run is',
  (/** @type {{ bills: WantedBill[] }} */ body, faults) => {
    checkEachOnce('/bills', body.bills, faults);
    return body;
  },
  { most },
);

/** @type {(body: Partial<Marking>, faults: Faults) => Marking} */
function markingIn({ paidAt, ...rest }, faults) {
  checkEachOnce('/except', rest.except ?? [], faults);
  return {
    ...rest,
    paidAt: typeof paidAt === 'string' ? iso(readTime('/paidAt', paidAt, faults)) : null,
  };
}

export const markingBody = smallJson(
  {
    title: 'RunPayment',
    ...closed({
      paidAt: described(orNull(timeText), 'Now by default'),
      except: described(
        { ...listOf(record('BillKey', billKey)), maxItems: MAX_RUN_BILLS },
        'The bills that were not paid. They can go into another run',
      ),
      allowFuture,
    }),
    examples: [{}],
  },
  "A run's payment is",
  markingIn,
  { most },
);

export const runState = /** @type {const} */ ({
  title: 'RunState',
  type: 'string',
  enum: RUN_STATES,
});

const outlineFields = {
  id: text,
  state: runState,
  createdAt: dateTime,
  by: text,
  paidAt: orNull(dateTime),
  closedBy: described(orNull(text), 'Who marked it paid, or cancelled it'),
  totals: amountTotals,
};

export const runOutlineSchema = record('RunOutline', outlineFields);

const line = record('RunBill', {
  ...ownerFields,
  key: text,
  label: text,
  reference: text,
  amount: { type: 'number' },
  currency: orNull(text),
  dueAt: dateTime,
  invoice: orNull(text),
  billNumber: text,
  payee: record('Payee', {
    name: orNull(text),
    email: orNull(text),
    payeeId: orNull(text),
    isCompany: yesNo,
  }),
  changes: listOf(
    record('RunChange', { code: oneOf('RunChangeCode', [...CHANGE_CODES]), detail: text }),
  ),
  result: orNull(oneOf('RunResult', ['recorded', 'excepted', 'voided'])),
});

export const runSchema = record('Run', { ...outlineFields, bills: listOf(line) });
