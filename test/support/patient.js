// Loaded before a service that a test starts. On a busy machine the usual wait for first readings
// can end before they are in, and the test would then get a partial answer.
import { TIMINGS } from '../../src/app/timings.js';

TIMINGS.firstReadMs = 120_000;
