/** Every error code of the API, with its status and title. docs/errors.md lists the same. */
export const catalogue = /** @type {const} */ ({
  invalid_json: [400, 'The body is not JSON'],
  invalid_body: [400, 'The body has invalid entries'],
  invalid_request: [400, 'The request is invalid'],
  invalid_sheet: [400, 'The sheet cannot be read'],
  ambiguous_sheet: [400, 'The sheet can be read in more than one way'],
  unauthorized: [401, 'A token is needed'],
  forbidden: [403, 'Your role does not allow this'],
  foreign_host: [403, 'The Host header is not this service'],
  behind_proxy: [403, 'Nobody signs in, so no proxy is served'],
  cross_site: [403, 'A write from another site'],
  route_not_found: [404, 'No such route'],
  collection_not_found: [404, 'No such collection'],
  video_not_found: [404, 'No such video'],
  deal_not_found: [404, 'No such deal'],
  reading_not_found: [404, 'No such imported reading'],
  share_not_found: [404, 'No such share link'],
  payment_not_found: [404, 'No such payment'],
  flag_not_found: [404, 'The deal has no such flag'],
  suggestion_not_found: [404, 'The deal has no such suggestion'],
  person_not_found: [404, 'No such person'],
  token_not_found: [404, 'No such token'],
  creator_not_found: [404, 'No such creator'],
  run_not_found: [404, 'No such payment run'],
  channel_not_found: [404, 'No such channel'],
  link_not_found: [404, 'This link does not work'],
  method_not_allowed: [405, 'The route does not take this method'],
  request_timeout: [408, 'The request came too slowly'],
  video_in_deal: [409, 'A deal holds this video'],
  settlement_at_risk: [409, 'The write would drop a settlement'],
  settled_amount_changes: [409, 'The write would change a settled amount'],
  deal_identity: [409, 'The write could give money to another deal'],
  deal_proposed: [409, 'The deal is only proposed'],
  payment_conflict: [409, 'This id names another payment'],
  above_balance: [409, 'The payment is more than the balance'],
  refund_too_large: [409, 'More would come back than was paid'],
  future_payment: [409, 'The day of the payment is still to come'],
  bill_not_ready: [409, 'A bill cannot go into a run'],
  run_conflict: [409, 'The run does not allow this'],
  run_changed: [409, 'A bill has changed since its run was made'],
  payee_incomplete: [409, 'A payee lacks what the file needs'],
  settings_needed: [409, 'The file needs a setting'],
  too_many_shares: [409, 'The collection has too many share links'],
  report_not_ready: [409, 'The report cannot be frozen yet'],
  figures_overdue: [409, 'The report’s figures are overdue'],
  share_fixed: [409, 'The link cannot be changed'],
  name_taken: [409, 'The name is taken'],
  admin_needed: [409, 'An admin is needed'],
  too_many_members: [409, 'Too many people or tokens'],
  precondition_failed: [412, 'The collection has changed'],
  too_large: [413, 'Too large'],
  too_many_attempts: [429, 'Too many attempts to sign in'],
  headers_too_large: [431, 'The headers are too large'],
  internal_error: [500, 'Internal error'],
  videos_pending: [503, 'No video has been read yet'],
  estimate_unavailable: [503, 'The channel cannot be looked up now'],
  overloaded: [503, 'The service is overloaded'],
  timed_out: [503, 'The work took too long'],
  store_unavailable: [503, 'The database is unavailable'],
  storage_failed: [503, 'The database cannot be written'],
});

/** @typedef {keyof typeof catalogue} Code */

/**
 * One bad entry: `pointer` for JSON, `row` for a sheet.
 * @typedef {{ pointer?: string, row?: number, column?: string, value: unknown, reason: string }} BadEntry
 */

/**
 * Where `detail` names a query parameter as the mend, `reason` gives the cause alone, so that pages
 * and commands can word the mend in their own way.
 * @typedef {{ errors?: BadEntry[], retryAfter?: number, reason?: string, parameter?: string,
 *   options?: string[], [member: string]: unknown }} Extra
 */

/**
 * A problem as plain data, which can cross to another thread or process.
 * @typedef {{ code: Code, detail: string, extra: Extra }} PlainProblem
 */

export const MAX_ERRORS = 100;

/** A failure that the caller is told about, as RFC 9457 problem details. */
export class Problem extends Error {
  /**
   * @param {Code} code
   * @param {string} detail names the cause and the mend
   * @param {Extra} [extra] further members of the reply
   */
  constructor(code, detail, extra = {}) {
    super(detail);
    this.code = code;
    this.status = catalogue[code][0];
    this.extra = extra;
  }

  toJSON() {
    const { code, status, message: detail } = this;
    return {
      type: `/errors/${code}`,
      title: catalogue[code][1],
      status,
      code,
      detail,
      ...this.extra,
    };
  }
}

/**
 * @param {Code} code
 * @param {BadEntry[]} entries at least one
 * @param {Extra} [extra]
 */
export function badEntries(code, entries, extra) {
  const [first] = entries;
  const where = first.row === undefined ? first.pointer || 'The body' : `Row ${first.row}`;
  const more = entries.length > 1 ? ` (and ${entries.length - 1} more in "errors")` : '';
  const errors = entries
    .slice(0, MAX_ERRORS)
    .map((entry) => ({ ...entry, value: quote(entry.value) }));
  return new Problem(code, `${where}: ${first.reason}${more}. Nothing was stored.`, {
    ...extra,
    errors,
  });
}

/**
 * `pointer` is `?name` for a query parameter, or `:name` for a part of the path.
 * @param {string} pointer
 * @param {unknown} value
 * @param {string} reason
 * @returns {Problem}
 */
export function badParameter(pointer, value, reason) {
  return badEntries('invalid_request', [{ pointer, value, reason }]);
}

/**
 * Echoing a huge or deeply nested value would make the error as costly as the request.
 * @param {unknown} value
 */
function quote(value) {
  if (typeof value === 'string') return value.length > 200 ? `${value.slice(0, 200)}…` : value;
  if (Array.isArray(value)) return '[…]';
  return value !== null && typeof value === 'object' ? '{…}' : (value ?? null);
}

/**
 * @param {unknown} error
 * @returns {PlainProblem}
 */
export function toPlain(error) {
  if (error instanceof Problem)
    return { code: error.code, detail: error.message, extra: error.extra };
  return {
    code: 'internal_error',
    detail: String(/** @type {Error} */ (error)?.stack ?? error),
    extra: {},
  };
}

/** @param {PlainProblem} plain */
export function fromPlain({ code, detail, extra }) {
  return new Problem(code, detail, extra);
}

/** @param {string} what the queue that is full */
export function overloaded(what) {
  return new Problem('overloaded', `Too many ${what} are waiting. Try again shortly.`, {
    retryAfter: 1,
  });
}

/** A cause that stops a command or the start, and is told to the operator in one line. */
export class OperatorError extends Error {}

/**
 * The `code` that Node and most libraries put on an error.
 * @param {unknown} error
 * @returns {string | undefined}
 */
export function codeOf(error) {
  return Object(error).code;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message || String(codeOf(error)) : String(error);
}
