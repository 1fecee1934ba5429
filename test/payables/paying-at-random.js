// Seeded edits, payments, runs and repeats, and what must hold of the books after any of them.
import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import { sumAmounts } from '../../src/platform/money.js';

const { constantFrom: oneOf, integer, nat, record } = fc;
const IDS = ['a', 'b', 'c', 'd', 'e', 'f'];
const SCHEDULES = [
  null,
  [{ on: 'booking', percent: 30 }],
  [
    { on: 'booking', percent: 25 },
    { on: 'date', at: '2020-01-01', amount: 40 },
  ],
];

const step = (weight, kind, fields) => ({
  weight,
  arbitrary: record({ kind: fc.constant(kind), ...fields }),
});
const id = oneOf(...IDS);
const steps = fc.oneof(
  step(4, 'edit', {
    id,
    raise: integer({ min: -60, max: 400 }),
    ended: fc.boolean(),
    instalments: oneOf(...SCHEDULES),
  }),
  step(1, 'pay', { id, amount: integer({ min: 1, max: 60 }) }),
  step(1, 'email', { id, email: oneOf('one@example.com', 'two@example.com') }),
  step(1, 'dismiss', { id }),
  step(4, 'make', {
    skip: nat(2),
    size: integer({ min: 1, max: 4 }),
    ready: oneOf(true, true, false),
  }),
  step(5, 'mark', { back: nat(2), except: oneOf(false, false, true) }),
  step(1, 'cancel', { back: nat(2) }),
  step(1, 'remake', { back: nat(5) }),
);

export const sampleSteps = (seed, numRuns) => fc.sample(fc.noBias(steps), { seed, numRuns });

const keyOf = ({ collection, deal, key }) => ({ collection, deal, key });
const total = (amounts) => sumAmounts(amounts).toNumber() + 0;

/** `send(method, path, body)` gives a reply, and may send the request any number of times to get one. */
export async function startPayer(send) {
  const runs = [];
  const acknowledged = new Set();
  let payments = 0;
  const get = async (path) => (await send('get', path)).body;
  const path = (deal) => `/collections/c/deals/${deal}`;
  const deals = IDS.map((one, place) => ({
    id: one,
    creator: `Creator ${place % 3}`,
    fee: 200,
    instalments: SCHEDULES[1],
  }));
  await send('put', '/collections/c', { currency: 'USD', deals });

  const actions = {
    async edit({ id, raise, ended, instalments }) {
      const fee = Math.max(100, (await get(path(id))).fee + raise);
      return send('patch', `${path(id)}?keepSettled=false`, {
        fee,
        ended,
        instalments,
        agreed: ended ? { owed: fee } : null,
      });
    },
    pay: ({ id, amount }) => send('put', `${path(id)}/payments/hand-${++payments}`, { amount }),
    email: async ({ id, email }) =>
      send('patch', `/creators/${(await get(path(id))).creatorId}`, { email }),
    dismiss: ({ id }) => send('put', `${path(id)}/dismissals/payee_changed`, {}),
    async make({ skip, size, ready }) {
      const { items } = await get(`/bills${ready ? '?ready=true' : ''}`);
      const chosen = items.slice(Math.min(skip, items.length - 1)).slice(0, size);
      if (chosen.length === 0) return undefined;
      const run = { id: `run-${runs.length}`, bills: chosen.map(keyOf) };
      const reply = await send('put', `/runs/${run.id}`, { bills: run.bills });
      if (reply.status < 300) runs.push(run);
      return reply;
    },
    async mark({ back, except }, run = runs.at(-1 - back)) {
      if (!run) return undefined;
      const reply = await send('put', `/runs/${run.id}/paid`, {
        except: except ? run.bills.slice(1) : undefined,
      });
      if (reply.status === 200) acknowledged.add(run.id);
      return reply;
    },
    cancel: ({ back }, run = runs.at(-1 - back)) => run && send('delete', `/runs/${run.id}`),
    remake: ({ back }, run = runs.at(-1 - back)) =>
      run && send('put', `/runs/${run.id}`, { bills: run.bills }),
  };

  return {
    async take({ kind, ...args }) {
      const reply = await actions[kind](args);
      ok(!(reply?.status >= 500), JSON.stringify(reply?.body));
    },

    /** Gives how many payments runs have recorded. */
    async check() {
      const recorded = (await get('/payments?limit=1000')).items;
      const stored = [];
      for (const run of runs) stored.push(await get(`/runs/${run.id}`));
      for (const { id, state } of stored) ok(state === 'paid' || !acknowledged.has(id));
      const linesOf = (test) =>
        stored.flatMap((run) =>
          run.bills.filter((line) => test(run, line)).map((line) => ({ ...line, run: run.id })),
        );
      deepStrictEqual(
        recorded
          .filter(({ run }) => run)
          .map((one) => `${one.run} ${one.deal} ${one.reference} ${one.amount}`)
          .sort(),
        linesOf((run, line) => run.state === 'paid' && line.result !== 'excepted')
          .map((one) => `${one.run} ${one.deal} ${one.reference} ${one.amount}`)
          .sort(),
        'each paid line has one payment, and no other has any',
      );
      const references = recorded.flatMap(({ reference }) => reference ?? []);
      deepStrictEqual(new Set(references).size, references.length, 'none shares its reference');
      for (const line of linesOf((_, { result }) => result === 'recorded')) {
        const { bill } = recorded.find(({ reference }) => reference === line.reference);
        ok(bill === line.key || line.changes.some(({ code }) => code === 'rescheduled'));
      }
      const held = linesOf((run) => run.state === 'open');
      deepStrictEqual(
        new Set(held.map(({ deal, key }) => `${deal} ${key}`)).size,
        held.length,
        'no bill is in two open runs',
      );

      const listed = (await get('/bills')).items;
      for (const deal of (await get('/collections/c/deals')).items) {
        const own = (list) => list.filter((one) => one.deal === deal.id);
        deepStrictEqual(total(own(recorded).map(({ amount }) => amount)), deal.paid);
        deepStrictEqual(total(deal.bills.map(({ paid }) => paid)), deal.paid);
        if (deal.state === 'settled')
          deepStrictEqual(total(deal.bills.map(({ amount }) => amount)), deal.owed);
        deepStrictEqual(
          own(listed)
            .map(({ key }) => key)
            .sort(),
          deal.bills.filter(({ dueAt, balance }) => dueAt && balance > 0).map(({ key }) => key),
        );
        const free = own(listed)
          .filter(({ run }) => !run)
          .map(({ balance }) => balance);
        const promised = total([deal.paid, ...own(held).map(({ amount }) => amount), ...free]);
        ok(
          free.length === 0 || promised <= deal.fee,
          'paying every open run and free bill pays no more than the fee',
        );
      }
      return recorded.filter(({ run }) => run).length;
    },
  };
}
