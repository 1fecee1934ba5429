import { failuresIn, outageWords } from '../failures.js';

export const failure = failuresIn({
  key_missing: ['YouTube got no API key', 'Set YOUTUBE_API_KEY and restart.'],
  key_invalid: [
    'The API key is wrong or has expired',
    'Put a valid key from the Google Cloud console in YOUTUBE_API_KEY and restart.',
  ],
  api_disabled: [
    "The YouTube Data API is not enabled for the key's project",
    'Enable "YouTube Data API v3" in the Google Cloud console.',
  ],
  key_restricted: [
    "The API key's restrictions shut this server out",
    "In the Google Cloud console, allow this server's address and the YouTube Data API, and remove any referrer restriction.",
  ],
  quota_exceeded: [
    "The day's YouTube quota is spent",
    "It returns at midnight Pacific time. If this recurs, lower DAILY_QUOTA to this service's share of the project's quota.",
  ],
  rate_limited: ['YouTube is limiting the rate of calls', 'This passes by itself.'],
  ...outageWords('YouTube', 'YOUTUBE_URI'),
  bad_reply: [
    'The reply is not a usable video list',
    'If this lasts, check YOUTUBE_URI and any proxy on the way.',
  ],
  rejected: [
    'The call was refused',
    'Check that YOUTUBE_URI ends in /youtube/v3 and that any proxy on the way allows it.',
  ],
});
