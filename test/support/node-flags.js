/**
 * For the Node processes that tests start. Few live long enough to gain from V8's optimising
 * compiler, which would take about a fifth of their time.
 */
export const NODE_FLAGS = ['--no-opt'];

/** For the NODE_OPTIONS of a service that a test starts. */
export const PATIENT_FLAG = `--import=${new URL('./patient.js', import.meta.url)}`;
