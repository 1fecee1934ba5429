// What the team's statement of a deal and the creator's have in common.
import { isLate } from '../../deals/bills/bills.js';
import { FINAL } from '../../deals/bills/rescheduling.js';
import { listSettlements } from '../../deals/record-queries.js';
import { CAUSES } from '../../deals/settlement.js';
import { sumAmounts } from '../../platform/money.js';
import { date } from '../format.js';
import { billedSoFar, paysAhead } from './deal-rows.js';

/** @import { Settlement } from '../../deals/settlement.js' */
/** @import { Standing, showStanding } from '../../deals/standing.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/** @typedef {Pick<ReturnType<typeof showStanding>, 'state' | 'owed' | 'paid' | 'bills'>} Money */

const MOST_SETTLEMENTS = 20;

/**
 * @param {Queries} db
 * @param {Standing} deal
 */
export function latestSettlements(db, deal) {
  const after = Math.max(0, (deal.settlement?.number ?? 0) - MOST_SETTLEMENTS);
  return listSettlements(db, deal, { after, limit: MOST_SETTLEMENTS });
}

/**
 * The latest first. Only that one stands, and only while the deal is settled.
 * @param {Settlement[]} settlements oldest first
 * @param {Pick<Money, 'state'>} deal
 */
export function settlementRows(settlements, { state }) {
  const rows = settlements.map((made, place) => {
    const next = settlements[place + 1];
    const isPresent = !next && state === 'settled';
    const fate = next ? `Replaced on ${date(next.at)}` : 'Replaced: the deal was reopened';
    return { ...made, why: CAUSES[made.cause], isPresent, standing: isPresent ? 'Present' : fate };
  });
  return rows.reverse();
}

/** @type {(bill: Money['bills'][number], now: number) => { tone: string, state: string }} */
function stateOfBill({ dueAt, amount, balance }, now) {
  if (Number(balance) < 0) return { tone: 'warn', state: dueAt ? 'to be returned' : 'paid ahead' };
  if (balance === 0 && amount) return { tone: 'good', state: 'paid' };
  if (!dueAt || !balance) return { tone: '', state: dueAt ? 'nothing to pay' : 'not due yet' };
  return isLate(Date.parse(dueAt), now)
    ? { tone: 'bad', state: 'overdue' }
    : { tone: 'info', state: 'to pay' };
}

/**
 * A deal's bills, and the figure that says what is left to pay.
 * @param {Money} deal
 * @param {number} now
 */
export function statementMoney(deal, now) {
  const { bills, owed, paid, state } = deal;
  const balance = owed === null ? null : sumAmounts([owed, -paid]).toNumber() + 0;
  const isAhead = paysAhead({ bills, state, balance });
  const dates = bills.flatMap((bill) => (bill.dueAt && Number(bill.balance) > 0 ? bill.dueAt : []));
  const shown = bills.filter((bill) => bills.length === 1 || bill.amount !== 0 || bill.paid !== 0);
  return {
    left: {
      label: isAhead ? 'To pay so far' : 'To pay',
      amount: isAhead ? billedSoFar(deal) : balance,
      note:
        dates.length > 0 &&
        `${dates.length > 1 || bills.some(({ raise }) => raise) ? 'first ' : ''}due on ${date(dates.sort()[0])}`,
      next: bills.find(({ dueAt, balance: own }) => dueAt === dates[0] && Number(own) > 0)?.balance,
    },
    bills: shown.map((bill) => ({
      ...bill,
      ...stateOfBill(bill, now),
      isEstimate: bill.key === FINAL && state !== 'settled' && bill.amount !== null,
    })),
  };
}
