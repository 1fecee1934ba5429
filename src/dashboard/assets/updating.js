import { keepUpToDate } from './live.js';

const EVERY_MS = 15_000;

void keepUpToDate(() => EVERY_MS);
