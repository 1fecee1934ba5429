import { OCCASIONS } from '../../deals/bills/instalments.js';

/** @import { Instalment } from '../../deals/terms.js' */

/** The usual schedules, which fill in a form's instalments, and what each of those can wait for. */
export const SCHEDULE_CHOICES = {
  occasions: OCCASIONS,
  /** @type {[label: string, instalments: Instalment[]][]} */
  presets: [
    ['All once the deal settles', []],
    [
      'Half on booking, half on publication',
      [
        { on: 'booking', percent: 50 },
        { on: 'publication', percent: 50 },
      ],
    ],
    [
      'Half on booking, half 15 days after publication',
      [
        { on: 'booking', percent: 50 },
        { on: 'publication', percent: 50, netDays: 15 },
      ],
    ],
    [
      'Half on booking, half 30 days after publication',
      [
        { on: 'booking', percent: 50 },
        { on: 'publication', percent: 50, netDays: 30 },
      ],
    ],
    ['Half on booking, the rest once it settles', [{ on: 'booking', percent: 50 }]],
    ['All 15 days after publication', [{ on: 'publication', percent: 100, netDays: 15 }]],
    ['All 30 days after publication', [{ on: 'publication', percent: 100, netDays: 30 }]],
    ['All on booking', [{ on: 'booking', percent: 100 }]],
  ],
};
