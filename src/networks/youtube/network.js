import { channelKey, channelUrl, filterFor, parseChannel } from './channel-names.js';
import { countingChanges } from './counting-changes.js';
import { SHORT_HOST, YOUTUBE_HOST, linkTo, readId, readLink } from './links.js';
import * as quota from './quota.js';
import { IDS_PER_CALL } from './reply.js';

/** @type {import('../network.js').Network} */
export const youtube = {
  name: 'youtube',
  label: 'YouTube',
  hosts: new RegExp(`${YOUTUBE_HOST.source}|${SHORT_HOST.source}`),
  readLink,
  readId,
  linkTo,
  formats: { video: 'Video', short: 'Short', stream: 'Stream' },
  // No field tells a finished premiere from a stream.
  standsFor: { stream: 'video' },
  usualFormat: 'video',
  hasForecast: true,
  countingChanges,
  accounts: { term: 'channel', parse: parseChannel, keyOf: channelKey, linkTo: channelUrl },
  reader: { by: 'id', idsPerCall: IDS_PER_CALL, quota, filterFor },
};
