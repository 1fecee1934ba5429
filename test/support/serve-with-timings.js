// Serves as the executable does, but with the timings in its argument, which is JSON.
// It starts no mock, so it needs YOUTUBE_URI.
import { npmEnded, serve } from '../../src/cli/serve.js';
import { loadConfig } from '../../src/app/config.js';
import { openLog } from '../../src/platform/telemetry/logging.js';

const config = loadConfig();
const timings = { ...config.timings, ...JSON.parse(process.argv[2]) };
const hooks = { orphaned: npmEnded(), started() {} };
await serve({ ...config, timings }, openLog({ level: config.logLevel }), hooks);
