import t from 'tap';
import { startPaying } from '../payables/support.js';
import { refusal, send } from './support.js';

const booking = (percent) => ({ on: 'booking', percent });
const published = (percent, netDays) => ({
  on: 'publication',
  percent,
  ...(netDays && { netDays }),
});
const plain = (value) => JSON.parse(JSON.stringify(value));

t.test('a schedule is read as people write it', async (t) => {
  for (const [text, instalments] of Object.entries({
    '50% on booking; 50% on publication net 15': [booking(50), published(50, 15)],
    '50% upfront, 50% after posting': [booking(50), published(50)],
    'Half on signing and the rest 30 days after publishing': [booking(50), published(50, 30)],
    '30 % deposit / balance on go-live (Net 14)': [booking(30), published(70, 14)],
    '33,5% in advance + rest on settlement': [booking(33.5)],
    '30% upfront, the rest 30 days after posting': [booking(30), published(70, 30)],
    '100% on publication, net 30': [published(100, 30)],
    '$1,250.50 on signing\n500 by 2027-03-01': [
      { on: 'booking', amount: 1250.5 },
      { on: 'date', at: '2027-03-01', amount: 500 },
    ],
  })) {
    const { deals } = await send(['Creator,Fee (USD),Payment schedule', `Ada,2000,"${text}"`], {
      strict: true,
    });
    t.same(plain(deals[0].instalments), instalments, text);
  }
});

t.test('one that leaves an amount or a day open is refused', async (t) => {
  for (const [text, reason] of Object.entries({
    '50/50': 'is not a schedule such as',
    '50%': 'is not a schedule such as',
    '50% before posting': 'is not a schedule such as',
    'Net 30': 'Net days',
    '50% on delivery': 'is not a schedule such as',
    '50% on 03/04/2027': 'is not a schedule such as',
    '500 upfront; rest on publication': 'how much the rest is',
    '60% upfront; 60% on publication': 'add up to 120%',
    '50% upfront; rest on settling net 10': 'Net days',
    '€500 upfront': 'EUR',
  })) {
    const problem = await refusal(
      send(['Creator,Fee (USD),Instalments', `Ada,2000,"${text}"`], { strict: true }),
    );
    t.match(problem.detail, reason, text);
  }
});

t.test('other headings are proposed, by what their cells hold', async (t) => {
  const roleOf = async (heading, cell) =>
    (await send([`Creator,Fee,${heading}`, `Ada,2000,"${cell}"`])).columns[2].role;
  for (const [heading, cell, role] of [
    ['Deposit %', '50%', 'instalments'],
    ['Payment terms', '50% upfront, 50% after posting', 'instalments'],
    ['Payment terms', 'Net 30', 'netDays'],
    ['Deposit', '500', null],
    ['Deposit paid on', '2027-01-02', null],
    ['Advance payment date', '2027-01-02', null],
    ['Invoice #', '1042', 'invoice'],
    ['Invoice', 'INV-1042', 'invoice'],
    ['Invoice', '2000', null],
    ['Invoice', 'received', null],
    ['Invoice date', '2027-01-01', null],
    ['E-mail', 'ada@example.com', 'email'],
    ['Email', 'Ada Example <ada@example.com>', 'email'],
    ['PayPal', 'ada@example.com', 'email'],
    ['Agent email', 'agent@example.com', null],
    ['Email sent', 'yes', null],
  ])
    t.equal(await roleOf(heading, cell), role, `${heading}: ${cell}`);
});

t.test('a sheet gives a first email, and replaces one only when told to', async (t) => {
  const sim = await startPaying(t);
  const put = async (rows, query = '') =>
    (await sim.api.put(`/collections/s${query}`, ['Creator,Fee,Payee email', ...rows].join('\n')))
      .body;
  const email = async () => (await sim.get(await sim.creatorOf('usd', 'ada'))).email;
  await put(['Ada Example,5,ada@example.com'], '?dryRun=true');
  t.equal(await email(), null);
  const first = await put(['Ada Example,5,ada@example.com', 'Di,6,ask her agent']);
  t.equal(await email(), 'ada@example.com');
  t.match(first.import.unused, [{ row: 3, reason: /not one email address/ }]);
  t.equal(first.deals[0].fields, undefined);

  const other = ['Ada Example,5,other@example.com', 'Di,6,'];
  t.match((await put(other)).questions, [{ code: 'email_differs', rows: [2] }]);
  await put(other, '?accept=email_differs');
  t.same((await put(other)).import.warnings, [], 'it is asked once');
  t.equal(await email(), 'ada@example.com');
  await put(other, '?accept=replace_emails');
  t.equal(await email(), 'other@example.com');
  t.match((await sim.deal('eur', 'ada')).flags, [{ code: 'payee_changed' }]);

  const two = await put([...other, 'Ed,7,one@example.com', 'Ed,8,two@example.com']);
  t.match(
    two.questions,
    [{ code: 'email_differs', answers: { length: 1 } }],
    'two for one creator are no choice',
  );
});

t.test('rows that differ only in taking the campaign’s schedule keep their deals', async (t) => {
  const { api } = await startPaying(t);
  await api.put('/collections/s', { videos: [], instalments: [booking(50)] });
  const sheet = 'Creator,Link,Fee,Instalments\nA,TBD,100,\nA,TBD,100,on settling\nB,TBD,100,None';
  for (const time of ['first', 'second']) {
    const { deals } = (await api.put('/collections/s', sheet)).body;
    t.strictSame(
      deals.map(({ instalments }) => instalments),
      [[booking(50)], undefined, undefined],
      time,
    );
  }
});
