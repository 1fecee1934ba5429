import { INSTAGRAM_HOST, linkTo, parseAccount, readId, readLink, timeOf } from './links.js';

/** @type {import('../network.js').Network} */
export const instagram = {
  name: 'instagram',
  label: 'Instagram',
  hosts: INSTAGRAM_HOST,
  readLink,
  readId,
  linkTo,
  formats: { reel: 'Reel', post: 'Instagram post' },
  // A Reel is in the feed too, and a link does not tell the two apart.
  standsFor: { reel: 'post' },
  timeOf,
  viewsNote:
    'Instagram’s view count includes paid views, and those of a Reel shared to Facebook, so it can be above the creator’s own figure.',
  accounts: {
    term: 'instagram',
    parse: parseAccount,
    keyOf: (handle) => handle,
    linkTo: (handle) => `https://www.instagram.com/${handle}/`,
  },
  reader: {
    by: 'account',
    callsPerHour: 200,
    mostPinned: 3,
    // A mention comes back without its @.
    asInCaption: (text) => text.replace(/(?<!\S)@(?=\w)/g, ''),
    unreadable: 'It is a personal account, or there is none of that name',
    howToTurnOn: 'To have them read, set INSTAGRAM_TOKEN and INSTAGRAM_ACCOUNT_ID.',
    howToRenew: 'Exchange it for a new one before then, put that in INSTAGRAM_TOKEN, and restart.',
  },
};
