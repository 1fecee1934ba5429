/** YouTube has announced only roughly when some changes took effect, hence a range of days. */
export const countingChanges = [
  {
    from: '2025-03-31',
    to: '2025-03-31',
    change: 'A Short counts a view each time it starts or replays.',
  },
  {
    from: '2026-08-20',
    to: '2026-08-31',
    change: 'Every format counts a view from the first frame.',
  },
  {
    from: '2026-11-16',
    to: '2026-11-16',
    change: 'People watching together on a TV reportedly each count.',
  },
];
