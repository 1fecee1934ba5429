import t from 'tap';
import { checkBinding } from '../../../src/platform/db/sqlite-binding.js';

const withLaterHeaders = () => Buffer.from('\0_ZN4node28RemoveEnvironmentCleanupHookEPN2v8\0');
const withEarlierHeaders = () => Buffer.from('\0_ZN4node25AddEnvironmentCleanupHookEPN2v8\0');

t.test('only a pair of Node and better-sqlite3 that would abort is refused', async (t) => {
  for (const version of ['24.18.1', '24.19.0', '24.21.0']) {
    t.throws(() => checkBinding(version, withLaterHeaders), /65446.*24\.22 or later/, version);
    t.doesNotThrow(() => checkBinding(version, withEarlierHeaders), version);
  }
  for (const version of ['20.19.0', '24.22.0', '26.4.0'])
    t.doesNotThrow(() => checkBinding(version, withLaterHeaders), version);
});
