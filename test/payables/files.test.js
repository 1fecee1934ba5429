import { parse } from 'csv-parse/sync';
import t from 'tap';
import { THREE, bill, owing, rowsOf, startPaying } from './support.js';

async function startWithRun(t) {
  const sim = await startPaying(t);
  const { bills } = (await sim.api.put('/runs/jan', { bills: THREE })).body;
  return Object.assign(sim, { references: bills.map(({ reference }) => reference) });
}

const firstLine = ({ body }) => body.split('\r\n')[0];
const nameOf = ({ headers }) => /filename="(.*)"/.exec(headers['content-disposition'])[1];

t.test('a file is refused with a link to each payee who lacks what it needs', async (t) => {
  const sim = await startWithRun(t);
  await sim.give('usd', 'bo', { payeeId: '1234-abcd' });
  const { body } = await sim.file('paypal');
  t.match(body, { status: 409, code: 'payee_incomplete' });
  t.same(
    body.creators.map(({ name, lacks }) => `${name} ${lacks}`),
    ['Ada Example email', 'Bo Sample email'],
  );
  for (const { url, name } of body.creators) t.match(await sim.get(url), `<bdi>${name}</bdi></h1>`);

  await sim.api.put('/collections/usd/deals/deal', owing('deal', undefined, 5));
  await sim.api.put('/runs/feb', { bills: [bill('usd', 'deal')] });
  t.match(await sim.get('/runs/feb/file'), { creators: [{ url: '/campaigns/usd/deals/deal' }] });
});

t.test('Wise is paid by email, or by saved recipients if all have one', async (t) => {
  const sim = await startWithRun(t);
  await sim.give('usd', 'ada', {
    email: 'ada@example.com',
    payeeName: 'Ada, Ltd',
    isCompany: true,
  });
  await sim.give('usd', 'bo', { email: 'bo@example.com', payeeId: 'b-1' });
  const byEmail = await sim.file('wise');
  t.equal(nameOf(byEmail), 'jan-wise.csv');
  t.strictSame(byEmail.body.split('\r\n'), [
    'name,recipientEmail,paymentReference,receiverType,amountCurrency,amount,sourceCurrency,targetCurrency',
    `"Ada, Ltd",ada@example.com,${sim.references[0]},INSTITUTION,target,1500.50,USD,USD`,
    `Bo Sample,bo@example.com,${sim.references[1]},PERSON,target,450.00,USD,USD`,
    `"Ada, Ltd",ada@example.com,${sim.references[2]},INSTITUTION,target,200.00,EUR,EUR`,
    '',
  ]);
  await sim.give('usd', 'ada', { payeeId: 'a-1' });
  for (const id of ['usd', 'eur'])
    await sim.api.put(`/collections/${id}/deals/ada/dismissals/payee_changed`, {});
  await sim.api.patch('/payout-settings', { wiseCurrency: 'gbp' });
  const saved = await sim.file('wise');
  t.equal(
    firstLine(saved),
    'recipientId,name,recipientEmail,recipientDetail,sourceCurrency,targetCurrency,amountCurrency,amount,paymentReference,referenceNumber,receiverType',
  );
  t.match(rowsOf(saved.body)[2], {
    recipientId: 'a-1',
    sourceCurrency: 'GBP',
    targetCurrency: 'EUR',
  });
  await sim.api.put('/runs/jan/paid');
  t.equal((await sim.file('wise')).body.code, 'run_conflict', 'a paid run has no file that pays');
});

t.test('PayPal has no headings, and a file for each currency', async (t) => {
  const sim = await startWithRun(t);
  await sim.give('usd', 'ada', { email: 'ada@example.com' });
  await sim.give('usd', 'bo', { payeeId: 'ABCDEFGH12345' });
  t.match((await sim.file('paypal')).body, { status: 400, detail: /part=1 in USD, part=2 in EUR/ });
  const usd = await sim.file('paypal', '&currency=USD');
  t.equal(nameOf(usd), 'jan-paypal-USD-part1.csv');
  const [first, second, third] = sim.references;
  t.strictSame(parse(usd.body), [
    [
      'ada@example.com',
      '1500.50',
      'USD',
      first,
      `${first}, invoice INV-7, On settling, Spring`,
      'PAYPAL',
    ],
    [
      'ABCDEFGH12345',
      '450.00',
      'USD',
      second,
      `${second}, invoice 42, 50% on booking, Spring`,
      'PAYPAL',
    ],
  ]);
  await sim.api.patch('/payout-settings', { paypalDecimal: 'comma' });
  t.match((await sim.file('paypal', '&part=2')).body, `ada@example.com,"200,00",EUR,${third},`);
  t.equal((await sim.file('paypal', '&currency=JPY')).status, 400);
});

t.test('ledgers ask once for their accounts, tax names and order of dates', async (t) => {
  const sim = await startWithRun(t);
  t.match((await sim.file('xero')).body, {
    code: 'settings_needed',
    settings: ['xeroAccount', 'xeroTax', 'dateOrder'],
  });
  await sim.api.patch('/payout-settings', {
    xeroAccount: '400',
    xeroTax: 'No VAT',
    dateOrder: 'day-first',
  });
  await sim.restart();
  t.match(rowsOf((await sim.file('xero')).body), [
    {
      '*ContactName': 'Ada Example',
      '*InvoiceNumber': 'INV-7',
      '*InvoiceDate': '04/01/2027',
      '*DueDate': '07/01/2027',
      '*Quantity': '1',
      '*UnitAmount': '1500.50',
      '*AccountCode': '400',
      '*TaxType': 'No VAT',
      Currency: 'USD',
    },
    { '*InvoiceNumber': '42-1' },
    { '*InvoiceNumber': sim.references[2], Currency: 'EUR' },
  ]);

  t.strictSame((await sim.file('quickbooks')).body.settings, [
    'quickbooksAccount',
    'quickbooksTax',
  ]);
  await sim.api.patch('/payout-settings', {
    quickbooksAccount: 'Marketing',
    quickbooksTax: 'Exempt',
    dateOrder: 'month-first',
  });
  await sim.api.put('/runs/jan/paid', { except: [THREE[1], THREE[2]] });
  t.strictSame((await sim.file('quickbooks')).body.split('\r\n'), [
    'Bill no.,Supplier,Bill Date,Due Date,Account,Line Description,Line Amount,Line Tax Code',
    `INV-7,Ada Example,01/04/2027,01/07/2027,Marketing,"${sim.references[0]}, invoice INV-7, On settling, Spring",1500.50,Exempt`,
    '',
  ]);

  const own = (quickbooksHeadings) => sim.api.patch('/payout-settings', { quickbooksHeadings });
  t.match(
    (await own('Bill no.,Bill Date,Due Date,Account')).body.detail,
    'Supplier or Vendor, Line Amount',
  );
  await own('*Vendor\t*Bill No\tMemo\t*BillDate\t*DueDate\t*Account\t*LineAmount');
  t.equal(
    (await sim.file('quickbooks')).body.split('\r\n')[1],
    'Ada Example,INV-7,,01/04/2027,01/07/2027,Marketing,1500.50',
  );
});

t.test('a long run is cut into files that a ledger takes, each bill in one', async (t) => {
  const sim = await startPaying(t);
  const deals = Array.from({ length: 101 }, (_, index) =>
    owing(`d${index}`, `Creator ${index}`, 7),
  );
  await sim.api.put('/collections/yen', { currency: 'JPY', deals });
  await sim.api.put('/runs/jan', { bills: deals.map(({ id }) => bill('yen', id)) });
  await sim.api.patch('/payout-settings', {
    quickbooksAccount: 'A',
    quickbooksTax: 'T',
    dateOrder: 'day-first',
  });
  const part = async (number) => rowsOf((await sim.file('quickbooks', `&part=${number}`)).body);
  t.equal((await part(1)).length, 100);
  t.match(await part(2), { length: 1, 0: { Supplier: 'Creator 100', 'Line Amount': '7' } });
});

t.test('names stay text in every file', async (t) => {
  const sim = await startPaying(t);
  const nasty = '=cmd|"/c calc"!A1;\n+1';
  await sim.api.put('/collections/x', {
    name: nasty,
    client: nasty,
    currency: 'USD',
    deals: [owing('d', nasty, 5, { invoice: nasty })],
  });
  await sim.give('x', 'd', { email: 'x@example.com' });
  await sim.api.patch('/payout-settings', {
    xeroAccount: nasty,
    xeroTax: nasty,
    quickbooksAccount: nasty,
    quickbooksTax: nasty,
    dateOrder: 'day-first',
  });
  await sim.api.put('/runs/jan', { bills: [bill('x', 'd')] });
  for (const format of ['csv', 'wise', 'paypal', 'xero', 'quickbooks']) {
    const { body } = await sim.file(format);
    const rows = parse(body, { bom: true });
    t.equal(rows.length, body.trim().split('\n').length, format);
    t.same(
      rows.flat().filter((cell) => /^[=+\-@\s]/.test(cell)),
      [],
      format,
    );
    t.match(body, 'cmd|', format);
  }
  for (const email of ['+1@example.com', '=a@example.com', 'a@example.com, b@example.com', 'a@b'])
    t.equal((await sim.give('x', 'd', { email })).status, 400, email);
});
