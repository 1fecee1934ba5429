import { createPeopleCommands } from '../access/people-commands.js';
import { createShareCommands } from '../access/share-commands.js';
import { attemptSignIn, signOut } from '../access/sign-in-commands.js';
import { requireCollection } from '../collections/collection-queries.js';
import { editCommands } from '../collections/edit-commands.js';
import { createRecordCommands } from '../deals/record-commands.js';
import { RULES_VERSION } from '../deals/standing.js';
import { recordDeliveries } from '../events/event-commands.js';
import { appendTrail } from '../events/trail-queries.js';
import { accountCommands } from '../tracking/accounts/account-commands.js';
import { pastReadingCommands } from '../tracking/past-reading-commands.js';
import { trackerCommands } from '../tracking/tracker-commands.js';
import { watchCommands } from '../tracking/watch-commands.js';
import { FORMAT } from './format.js';

/** Every write there is. */
export const commands = {
  ...editCommands,
  ...trackerCommands,
  ...watchCommands,
  ...accountCommands,
  ...pastReadingCommands,
  ...createShareCommands({ requireCollection, appendTrail }),
  ...createRecordCommands({ requireCollection }),
  recordDeliveries,
  ...createPeopleCommands({ appendTrail }),
  attemptSignIn,
  signOut,
};

/** Raise it when a message, a setting, or a command's arguments, result or meaning changes. */
const PROTOCOL = 14;

/** A reload keeps the running writer, so new workers must agree with it on all of this. */
export const WRITER_VERSION = `${FORMAT} ${PROTOCOL} ${RULES_VERSION} ${Object.keys(commands).sort()}`;
