import t from 'tap';
import { date, time } from '../../src/dashboard/format.js';
import { typedDate } from '../../src/dashboard/typed/dates.js';
import { DAY, HOUR, iso } from '../../src/platform/time.js';

const valuesOf = (text, field = {}) => typedDate(text, field).map(({ value }) => value);

t.test('every day of a year is read back as the pages write it', async (t) => {
  const days = Array.from({ length: 366 }, (_, day) => Date.UTC(2028, 0, 1) + day * DAY);
  t.strictSame(
    days.flatMap((day) => valuesOf(date(day))),
    days.map((day) => iso(day).slice(0, 10)),
  );
  const times = days.map((day, place) => day + (place % 24) * HOUR);
  t.strictSame(
    times.flatMap((at) => valuesOf(time(at))),
    times.map(iso),
  );
});

t.test('ISO 8601 and other clear ways are read, and an unclear one has two meanings', async (t) => {
  for (const [text, ...values] of [
    ['2027-05-03', '2027-05-03'],
    ['2027-05-03T09:00:01.234Z', '2027-05-03T09:00:01.234Z'],
    ['2027-05-03T09:00+02:00', '2027-05-03T07:00:00.000Z'],
    ['May 3rd, 2027 9:30 pm', '2027-05-03T21:30:00.000Z'],
    ['13/05/2027', '2027-05-13'],
    ['05/13/2027', '2027-05-13'],
    ['5.5.2027', '2027-05-05'],
    ['03/05/2027', '2027-05-03', '2027-03-05'],
  ])
    t.strictSame(valuesOf(text), values, text);
  t.equal(valuesOf('03/05/2027', { max: '2027-04-01' }).length, 2, 'a bound does not choose');
  t.strictSame(valuesOf('3 May 2027, 09:00 UTC', { takes: 'day' }), ['2027-05-03']);
});

t.test('what is no date, or not the one that is wanted, is refused in words', async (t) => {
  for (const [text, words, field] of [
    ['30 Feb 2027', 'This is not a date'],
    ['3 May', 'This is not a date'],
    ['45000', 'This is not a date'],
    ['3 May 2027, 25:00', 'This is not a time'],
    ['3 May 2027, 09:00 CST', 'not a clear time zone'],
    ['3 May 2570', 'is in the year 2570'],
    ['3 May 2027', 'Give the time of day too', { takes: 'time' }],
    ['3 May 2027', 'from 4 May 2027 on', { min: '2027-05-04' }],
    ['3 May 2027', 'up to 2 May 2027', { max: '2027-05-02' }],
  ])
    t.throws(() => valuesOf(text, field), new RegExp(words), text);
});
