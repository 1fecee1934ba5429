import { createPeopleCommands } from '../access/people-commands.js';
import { createShareCommands } from '../access/share-commands.js';
import { attemptSignIn, signOut } from '../access/sign-in-commands.js';
import { requireCollection } from '../collections/collection-queries.js';
import { editCommands } from '../collections/edit-commands.js';
import { createCreatorCommands } from '../creators/creator-commands.js';
import { createRecordCommands } from '../deals/record-commands.js';
import { relinkDeals } from '../deals/standing-commands.js';
import { requireStanding } from '../deals/standing-queries.js';
import { RULES_VERSION } from '../deals/standing.js';
import { estimateCommands } from '../estimates/estimate-commands.js';
import { recordDeliveries } from '../events/event-commands.js';
import { appendTrail } from '../events/trail-queries.js';
import { savePayoutSettings } from '../payables/files/settings-commands.js';
import { runCommands } from '../payables/run-commands.js';
import { saveBrand } from '../reports/brand-commands.js';
import { orderCommands } from '../sales/order-commands.js';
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
  ...createShareCommands({ requireCollection, requireStanding, appendTrail }),
  ...createRecordCommands({ requireCollection }),
  ...createCreatorCommands({ relinkDeals }),
  ...runCommands,
  ...orderCommands,
  ...estimateCommands,
  savePayoutSettings,
  saveBrand,
  recordDeliveries,
  ...createPeopleCommands({ appendTrail }),
  attemptSignIn,
  signOut,
};

/** Raise it when a message, a setting, or a command's arguments, result or meaning changes. */
const PROTOCOL = 19;

/** A reload keeps the running writer, so new workers must agree with it on all of this. */
export const WRITER_VERSION = `${FORMAT} ${PROTOCOL} ${RULES_VERSION} ${Object.keys(commands).sort()}`;
