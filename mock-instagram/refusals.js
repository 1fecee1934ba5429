// The Graph API's errors. The statuses of permission_missing, user_throttled and temporary are guesses.

/** @typedef {{ code: number, body: unknown }} Answer `code` is the HTTP status */

/**
 * @param {number} status
 * @param {number} code
 * @param {string} message
 * @param {object} [more]
 * @returns {Answer}
 */
function refusal(status, code, message, more) {
  const error = { message, type: 'OAuthException', code, ...more, fbtrace_id: 'simulated' };
  return { code: status, body: { error } };
}

export const REFUSALS = {
  token_missing: refusal(400, 190, 'An access token is required to request this resource.'),
  token_invalid: refusal(400, 190, 'Invalid OAuth access token - Cannot parse access token'),
  token_expired: refusal(400, 190, 'Error validating access token: it has expired.'),
  permission_missing: refusal(
    403,
    10,
    '(#10) Application does not have permission for this action',
  ),
  app_throttled: refusal(403, 4, '(#4) Application request limit reached', { is_transient: true }),
  user_throttled: refusal(400, 17, '(#17) User request limit reached', { is_transient: true }),
  temporary: refusal(500, 2, 'An unexpected error has occurred. Please retry your request later.', {
    is_transient: true,
  }),
  // Like Meta's, it does not say which field is wrong.
  unsupported_field: refusal(400, 100, '(#100) A field or its modifier is not supported'),
  unknown_object: refusal(400, 100, 'Unsupported get request. The object does not exist.', {
    type: 'GraphMethodException',
  }),
  account_unreadable: refusal(400, 110, 'Invalid user id', {
    error_subcode: 2207013,
    is_transient: false,
    error_user_title: 'Cannot find User',
    error_user_msg: 'The user with that username cannot be found.',
  }),
};
