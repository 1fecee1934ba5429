/**
 * `account` is null for a call that names none. `status` is null while a call is unanswered, and
 * stays so if it hangs or is reset.
 * @typedef {{ account: string | null, at: number, status: number | null }} Call
 */

const HOUR = 3_600_000;
const RECENT_CALLS = 1000;

/** The most calls that an hour is counted up to, so that a load test cannot fill the memory. */
export const MOST_COUNTED = 100_000;

export function createCallLog() {
  let total = 0;
  let mostInAnHour = 0;
  /** @type {Call[]} */
  const recent = [];
  /** @type {number[]} the times of the last hour's calls, the oldest first */
  const times = [];

  return {
    /**
     * @param {Call} call
     * @returns {number} the calls of the hour that ends with this one
     */
    record(call) {
      total += 1;
      if (recent.push(call) > RECENT_CALLS) recent.shift();

      // When the clock is set back, the calls that now lie ahead of it are in no past hour.
      while (times[times.length - 1] > call.at) times.pop();
      times.push(call.at);
      while (times[0] <= call.at - HOUR || times.length > MOST_COUNTED) times.shift();
      mostInAnHour = Math.max(mostInAnHour, times.length);
      return times.length;
    },

    summarise: () => ({ total, mostInAnHour, recent: recent.map((call) => ({ ...call })) }),
  };
}
