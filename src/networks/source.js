import { sharedState } from '../platform/db/shared-state.js';
import { oneOf } from '../platform/http/schemas.js';

/** @import { SharedState } from '../platform/db/shared-state.js' */

/**
 * Where figures come from. A database keeps the source that it began with.
 * @typedef {'youtube' | 'mock' | 'custom'} Source
 */

export const sourceSchema = oneOf('Source', ['youtube', 'mock', 'custom']);

/** @type {SharedState<{ source: Source }>} */
export const sourceState = sharedState();
