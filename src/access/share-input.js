// What a share link can be given, and what is said of one.
import { readText, smallJson } from '../platform/http/json-body.js';
import {
  closed,
  dateTime,
  described,
  orNull,
  text,
  timeText,
  yesNo,
} from '../platform/http/schemas.js';
import { TIME_RULE, parseTime } from '../platform/time.js';
import { hasExpired } from './shares.js';

/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { Schema } from '../platform/http/schemas.js' */

export const LONGEST_NOTE = 2000;

const note = described(
  orNull(text),
  `The report opens with it. At most ${LONGEST_NOTE} characters of plain text`,
);

const shareBody = {
  title: 'ShareInput',
  ...closed({
    label: described(orNull(text), 'Whom it is for. The report does not show it'),
    note,
    showCosts: described(yesNo, 'Whether the report holds the creators’ prices; false by default'),
    showPrices: described(
      yesNo,
      'Whether it holds what the client is billed, in place of those; false by default',
    ),
    showSales: described(yesNo, 'Whether it holds orders and revenue; false by default'),
    frozen: described(yesNo, 'Whether it shows the report as it stands now, for good'),
    requireFresh: described(yesNo, 'Whether to refuse to freeze figures that are overdue'),
    expiresAt: orNull(timeText),
  }),
  examples: [{ label: 'The client', showCosts: false }],
};

const statementShareBody = {
  title: 'StatementShareInput',
  ...closed({
    label: described(orNull(text), 'For your own list. The statement does not show it'),
    expiresAt: orNull(timeText),
  }),
  examples: [{ label: 'Sent by email' }],
};

export const shareFields = {
  id: text,
  label: orNull(text),
  note: orNull(text),
  showCosts: yesNo,
  showPrices: yesNo,
  showSales: yesNo,
  frozen: yesNo,
  createdAt: dateTime,
  expiresAt: orNull(dateTime),
  expired: yesNo,
};

/** @type {(body: Record<string, unknown>, faults: Faults) => string | null} */
const noteIn = (body, faults) => readText('note', body.note, faults, LONGEST_NOTE);

/**
 * An empty body stands for the defaults.
 * @param {Schema} schema
 * @param {() => number} now
 */
function settingsBody(schema, now) {
  /**
   * @param {Record<string, unknown>} body
   * @param {Faults} faults
   */
  function interpret(body, faults) {
    const { showCosts, showPrices, showSales, frozen, expiresAt: expiry } = body;
    const label = readText('label', body.label, faults);
    const expiresAt = typeof expiry === 'string' ? parseTime(expiry) : null;
    if (typeof expiry === 'string' && expiresAt === null)
      faults.add('/expiresAt', expiry, `expiresAt ${TIME_RULE}`);
    if (hasExpired({ expiresAt }, now()))
      faults.add('/expiresAt', expiry, 'the expiry must be in the future');
    if (showCosts === true && showPrices === true)
      faults.add('/showPrices', true, 'showPrices beside showCosts would give the margin away');
    return {
      label,
      note: noteIn(body, faults),
      showCosts: showCosts ? 1 : 0,
      showPrices: showPrices ? 1 : 0,
      showSales: showSales ? 1 : 0,
      frozen: frozen ? 1 : 0,
      requireFresh: Boolean(body.requireFresh),
      expiresAt,
    };
  }

  return smallJson(schema, "A share link's settings are", interpret, { checkAnyway: interpret });
}

/** @param {() => number} now */
export const reportSettings = (now) => settingsBody(shareBody, now);

/** @param {() => number} now */
export const statementSettings = (now) => settingsBody(statementShareBody, now);

export const noteBody = smallJson(
  {
    title: 'ShareNote',
    ...closed({ note }, ['note']),
    examples: [{ note: 'A strong first week.' }],
  },
  "A share link's note is",
  /** @type {(body: Record<string, unknown>, faults: Faults) => { note: string | null }} */
  (body, faults) => ({ note: noteIn(body, faults) }),
);
