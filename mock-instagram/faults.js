import { createFaults } from '../mock-youtube/replies.js';
import { REFUSALS } from './refusals.js';

export const FAULTS = createFaults(REFUSALS, '{"business_discovery":{"media":{"data":[');
