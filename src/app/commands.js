import { createPeopleCommands } from '../access/people-commands.js';
import { createShareCommands } from '../access/share-commands.js';
import { attemptSignIn, signOut } from '../access/sign-in-commands.js';
import { createEditCommand } from '../collections/collection-commands.js';
import { requireCollection } from '../collections/collection-queries.js';
import { countMoves } from '../collections/creator-commands.js';
import { createRecordCommands } from '../deals/record-commands.js';
import { recordDeliveries } from '../events/event-commands.js';
import { appendTrail } from '../events/trail-queries.js';
import { mergeSheet } from '../sheets/campaign/merge.js';
import { pastReadingCommands } from '../tracking/past-reading-commands.js';
import { trackerCommands } from '../tracking/tracker-commands.js';
import { createWatchCommands } from '../tracking/watch-commands.js';
import { FORMAT } from './format.js';

const editCollection = createEditCommand({ mergeSheet });

/** Every write there is. */
export const commands = {
  editCollection,
  ...trackerCommands,
  ...createWatchCommands({ editCollection }),
  ...pastReadingCommands,
  ...createShareCommands({ requireCollection, appendTrail }),
  ...createRecordCommands({ requireCollection, countMoves }),
  recordDeliveries,
  ...createPeopleCommands({ appendTrail }),
  attemptSignIn,
  signOut,
};

/** Raise it when a message, a setting, or a command's arguments, result or meaning changes. */
const PROTOCOL = 7;

/** A reload keeps the running writer, so new workers must agree with it on all of this. */
export const WRITER_VERSION = `${FORMAT} ${PROTOCOL} ${Object.keys(commands).sort()}`;
