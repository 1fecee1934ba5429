/**
 * How the estimate did on channels that it was not fitted on, in per cent, as bench/estimate.js
 * prints it. Streams were not judged.
 * @type {Partial<Record<string, { uploads: number, channels: number, error: number, inRange: number, belowFloor: number }>>}
 */
export const ACCURACY = {
  video: { uploads: 1855, channels: 67, error: 36.6, inRange: 78.2, belowFloor: 4.4 },
  short: { uploads: 2173, channels: 52, error: 49.2, inRange: 80.8, belowFloor: 5.8 },
};
