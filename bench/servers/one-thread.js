// The product with its writer on the event loop. It shows what the writer's thread is for, and
// lets a profiler that sees one thread see the whole of a write.
import { startWriter } from '../../src/cluster/writer.js';
import { startSingleProcess } from '../../src/compose.js';
import { loadConfig } from '../../src/config.js';
import { prepareStore } from '../../src/prepare-store.js';
import { openLog } from '../../src/telemetry/logging.js';

const config = loadConfig();
await prepareStore(config, Date.now());
const { tracker } = await startSingleProcess({ config, logging: openLog(), startWriter });
tracker.start();
