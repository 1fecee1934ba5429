// The files that banks and ledgers take. They follow published templates, and none has been uploaded.
import { minorDigits } from '../../platform/money.js';

/** @import { ShownLine, ShownRun } from '../run-changes.js' */
/** @import { PayoutSettings } from './settings.js' */

/** @typedef {{ run: ShownRun, settings: PayoutSettings, source: string }} FileContext */
/** @typedef {(line: ShownLine, context: FileContext) => string | null | undefined} Cell */

/**
 * @typedef {object} FileFormat
 * @property {string} label
 * @property {boolean} [movesMoney] whether uploading it pays, so that a paid run has none
 * @property {number} [mostLines] in one file
 * @property {boolean} [hasOneCurrency]
 * @property {(keyof PayoutSettings)[]} [settings] those that it cannot do without
 * @property {keyof PayoutSettings} [ownHeadings] the setting that replaces its row of headings
 * @property {(lines: ShownLine[]) => string[]} headings
 * @property {string[]} [required] the headings that such a row must keep. A bar stands between two of which one will do
 * @property {Record<string, Cell>} cells by heading. Any other column is left empty
 * @property {boolean} [hasNoHeadings]
 * @property {(line: ShownLine, headings: string[]) => ('email' | 'payeeId')[]} [lacks] what its payee must be given
 */

/** @param {string} headings */
const listOf = (headings) => headings.split(/,\s*/);

/**
 * A heading without its case, its spacing, or the star of a required column.
 * @param {string} heading
 */
export function columnKey(heading) {
  return heading.toLowerCase().replace(/[^a-z0-9]/g, '');
}

/** @type {Cell} */
const amount = (line) => line.amount.toFixed(minorDigits(line.currency));

/** @type {Cell} */
const name = ({ payee }) => payee.name;

/** @type {Cell} */
const email = ({ payee }) => payee.email;

/** @type {Cell} */
const currency = (line) => line.currency;

/** @type {Cell} */
const reference = (line) => line.reference;

/** The payee may see it, so it names no client. @type {Cell} */
const description = (line) =>
  [
    line.reference,
    line.invoice && `invoice ${line.invoice}`,
    line.label,
    line.campaign ?? line.collection,
  ]
    .filter(Boolean)
    .join(', ');

/** @type {(time: string, settings: PayoutSettings) => string} */
function dateIn(time, { dateOrder }) {
  const [year, month, day] = time.slice(0, 10).split('-');
  return dateOrder === 'day-first' ? `${day}/${month}/${year}` : `${month}/${day}/${year}`;
}

/** @type {Cell} */
const dueDate = ({ dueAt }, { settings }) => dateIn(dueAt, settings);

/** The day of the run, unless the bill was due before that. @type {Cell} */
const billDate = ({ dueAt }, { run, settings }) =>
  dateIn(dueAt < run.createdAt ? dueAt : run.createdAt, settings);

const PAYER_ID = /^[A-Z0-9]{13}$/;
const LONGEST_PAYPAL_NOTE = 400;
const LONGEST_QUICKBOOKS_NUMBER = 21;

/** @type {Record<string, Cell>} */
const OWN_CELLS = {
  Reference: reference,
  Payee: name,
  Email: email,
  'Payee ID': ({ payee }) => payee.payeeId,
  Amount: amount,
  Currency: currency,
  Due: ({ dueAt }) => dueAt.slice(0, 10),
  'Invoice number': (line) => line.invoice,
  Bill: (line) => line.label,
  Creator: (line) => line.creator,
  Collection: (line) => line.collection,
  Campaign: (line) => line.campaign,
  Client: (line) => line.client,
  Deal: (line) => line.deal,
  Run: (_, { run }) => run.id,
  'Paid on': (_, { run }) => run.paidAt?.slice(0, 10),
  Source: (_, { source }) => (source === 'mock' ? 'mock (simulated numbers)' : source),
};

/** @type {Record<string, Cell>} */
const PAYPAL_CELLS = {
  Recipient: ({ payee }) => payee.email ?? payee.payeeId,
  Amount: (line, context) =>
    amount(line, context)?.replace('.', context.settings.paypalDecimal === 'comma' ? ',' : '.'),
  Currency: currency,
  'Customer ID': reference,
  Note: (line, context) => description(line, context)?.slice(0, LONGEST_PAYPAL_NOTE).toWellFormed(),
  Wallet: () => 'PAYPAL',
};

export const FILE_FORMATS = /** @satisfies {Record<string, FileFormat>} */ ({
  csv: { label: 'CSV', headings: () => Object.keys(OWN_CELLS), cells: OWN_CELLS },

  wise: {
    label: 'Wise',
    movesMoney: true,
    ownHeadings: 'wiseHeadings',
    // One file is all of saved recipients, or all by email.
    headings: (lines) =>
      lines.every(({ payee }) => payee.payeeId)
        ? listOf(`recipientId, name, recipientEmail, recipientDetail, sourceCurrency, targetCurrency,
            amountCurrency, amount, paymentReference, referenceNumber, receiverType`)
        : listOf(`name, recipientEmail, paymentReference, receiverType, amountCurrency, amount,
            sourceCurrency, targetCurrency`),
    required: listOf(
      'recipientId|recipientEmail, name, sourceCurrency, targetCurrency, amountCurrency, amount, paymentReference',
    ),
    cells: {
      recipientId: ({ payee }) => payee.payeeId,
      name,
      recipientEmail: email,
      sourceCurrency: (line, { settings }) => settings.wiseCurrency ?? line.currency,
      targetCurrency: currency,
      // With "source", Wise's fee would come out of the creator's money.
      amountCurrency: () => 'target',
      amount,
      paymentReference: reference,
      receiverType: ({ payee }) => (payee.isCompany ? 'INSTITUTION' : 'PERSON'),
      type: () => 'EMAIL',
    },
    lacks({ payee }, headings) {
      const needed = headings.map(columnKey).includes('recipientid') ? 'payeeId' : 'email';
      return payee[needed] ? [] : [needed];
    },
  },

  paypal: {
    label: 'PayPal',
    movesMoney: true,
    hasOneCurrency: true,
    hasNoHeadings: true,
    headings: () => Object.keys(PAYPAL_CELLS),
    cells: PAYPAL_CELLS,
    lacks: ({ payee }) => (payee.email || PAYER_ID.test(payee.payeeId ?? '') ? [] : ['email']),
  },

  xero: {
    label: 'Xero',
    mostLines: 500,
    settings: ['xeroAccount', 'xeroTax', 'dateOrder'],
    ownHeadings: 'xeroHeadings',
    headings: () =>
      listOf(`*ContactName, EmailAddress, POAddressLine1, POAddressLine2, POAddressLine3, POAddressLine4,
        POCity, PORegion, POPostalCode, POCountry, *InvoiceNumber, *InvoiceDate, *DueDate,
        InventoryItemCode, Description, *Quantity, *UnitAmount, *AccountCode, *TaxType, TrackingName1,
        TrackingOption1, TrackingName2, TrackingOption2, Currency`),
    required:
      listOf(`ContactName, InvoiceNumber, InvoiceDate, DueDate, Quantity, UnitAmount, AccountCode,
      TaxType, Currency`),
    cells: {
      ContactName: name,
      EmailAddress: email,
      InvoiceNumber: (line) => line.billNumber,
      InvoiceDate: billDate,
      DueDate: dueDate,
      Description: description,
      Quantity: () => '1',
      UnitAmount: amount,
      AccountCode: (_, { settings }) => settings.xeroAccount,
      TaxType: (_, { settings }) => settings.xeroTax,
      Currency: currency,
    },
  },

  quickbooks: {
    label: 'QuickBooks',
    mostLines: 100,
    // Its usual template has no column for one.
    hasOneCurrency: true,
    settings: ['quickbooksAccount', 'quickbooksTax', 'dateOrder'],
    ownHeadings: 'quickbooksHeadings',
    headings: () =>
      listOf(
        'Bill no., Supplier, Bill Date, Due Date, Account, Line Description, Line Amount, Line Tax Code',
      ),
    required: listOf('Bill no., Supplier|Vendor, Bill Date, Due Date, Account, Line Amount'),
    cells: {
      'Bill no.': (line) =>
        line.billNumber.length > LONGEST_QUICKBOOKS_NUMBER ? line.reference : line.billNumber,
      Supplier: name,
      Vendor: name,
      'Bill Date': billDate,
      'Due Date': dueDate,
      Account: (_, { settings }) => settings.quickbooksAccount,
      'Line Description': description,
      'Line Amount': amount,
      'Line Tax Code': (_, { settings }) => settings.quickbooksTax,
      Currency: currency,
    },
  },
});

/** @typedef {keyof typeof FILE_FORMATS} FormatName */

export const FORMAT_NAMES = /** @type {FormatName[]} */ (Object.keys(FILE_FORMATS));

/**
 * @param {FormatName} name
 * @returns {FileFormat}
 */
export function fileFormat(name) {
  return FILE_FORMATS[name];
}
