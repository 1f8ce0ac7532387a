import { expect, test } from 'vitest';
import { readDate } from '../../src/util/dates';
import { dateOf } from '../../src/util/lenient';

const MOMENT = '2026-01-25T21:05:00.000Z';
const MILLISECONDS = Date.parse(MOMENT);

test.each([
  MOMENT,
  '2026-01-25T21:05:00.0000000Z',
  '2026-01-25T22:05:00+01:00',
  '2026-01-26T02:35+0530',
  '2026-01-25 16:05:00 -05',
  '2026-01-25 22:05 UTC+1',
  '2026-01-25t21:05z',
  '20260125T210500Z',
  '2026/1/25 21:05',
  '25.01.2026 21:05',
  '25/01/2026 21:05',
  '1/25/2026, 9:05:00\u202fPM',
  'Sun, 25 Jan 2026 21:05:00 GMT',
  'Sun Jan 25 2026 22:05:00 GMT+0100 (Central European Standard Time)',
  'Sun Jan 25 22:05:00 2026 +0100',
  'Sunday, January 25th, 2026 at 9:05 p.m.',
  `/Date(${MILLISECONDS})/`,
  MILLISECONDS,
  MILLISECONDS / 1000,
])('reads %j', (value) => {
  expect(readDate(value)).toBe(MOMENT);
});

test.each([
  '01/02/2026',
  '25/01/26',
  '2026-02-30',
  '2026-02-30T00:00:00.000Z',
  '0001-01-01T00:00:00',
  '2026-01-25 24:30',
  '2026-01-25 13:00 am',
  '2026-01-25T21:05+99:00',
  '2026-01-25 21:05 CST',
  'maybe 5 2026',
  'yesterday',
  20260125,
  true,
])('does not guess at %j', (value) => {
  expect(readDate(value)).toBeUndefined();
});

test("a date field reads PowerShell's object, and names any other", () => {
  const causes: string[] = [];
  expect(dateOf({ at: { value: `/Date(${MILLISECONDS})/`, DisplayHint: 2 } }, 'at', causes)).toBe(MOMENT);
  expect([dateOf({ at: null }, 'at', causes), causes]).toEqual([undefined, []]);
  expect([dateOf({ at: [2026, 1] }, 'at', causes), causes]).toEqual([
    undefined,
    [expect.stringContaining('unclear date')],
  ]);
});
