// The form that we write, on any day but a leap day.
const CANONICAL =
  /^\d{4}-(?!02-(?:29|3)|(?:0[469]|11)-31)(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const TIME =
  /(?:T|\s+)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?(?!\d))?/i;

type Day = [year: number, month: number, day: number];

/**
 * A time in any unambiguous spelling, as ISO text in UTC. One without a zone counts as UTC.
 * Undefined for anything else, such as 01/02/2026.
 */
export function readDate(value: unknown): string | undefined {
  if (typeof value === 'number') return fromEpoch(value);
  if (typeof value !== 'string' || value.length > 100) return undefined;
  if (CANONICAL.test(value)) return value;
  const text = value
    .trim()
    .replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/, '$1-$2-$3T$4:$5:$6')
    // git and the date command put the year after the time.
    .replace(/( \d\d:\d\d:\d\d(?: UTC| GMT)?)( \d{4})\b/, '$2$1');
  const epoch = /^(?:\/Date\()?(\d{9,13})(?:[+-]\d{4})?(?:\)\/)?$/.exec(text);
  if (epoch) return fromEpoch(Number(epoch[1]));

  const time = TIME.exec(text);
  const day = readDay(
    text
      .replace(TIME, ' ')
      .replace(/\(.*\)$/, '')
      .trim(),
  );
  if (!day) return undefined;
  const midnight = new Date(Date.UTC(day[0], day[1] - 1, day[2]));
  if ([midnight.getUTCFullYear(), midnight.getUTCMonth() + 1, midnight.getUTCDate()].join() !== day.join())
    return undefined;
  const sinceMidnight = time ? readTime(time) : 0;
  return sinceMidnight === undefined ? undefined : new Date(midnight.getTime() + sinceMidnight).toISOString();
}

function fromEpoch(count: number): string | undefined {
  const milliseconds = count < 1e11 ? count * 1000 : count;
  return milliseconds >= 1e11 && milliseconds < 1e14 ? new Date(milliseconds).toISOString() : undefined;
}

function readTime([, hour, minute, second, fraction, half, sign, zoneHour, zoneMinute]: RegExpExecArray):
  number | undefined {
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  if (Number(hour) > (half ? 12 : 24) || hours * 60 + Number(minute) > 24 * 60) return undefined;
  if (Number(minute) > 59 || Number(second ?? 0) > 60) return undefined;
  if (Number(zoneHour ?? 0) > 14 || Number(zoneMinute ?? 0) > 59) return undefined;
  const zone = (sign === '-' ? -1 : 1) * (Number(zoneHour ?? 0) * 60 + Number(zoneMinute ?? 0));
  const milliseconds = Number((fraction ?? '').padEnd(3, '0').slice(0, 3));
  return ((hours * 60 + Number(minute) - zone) * 60 + Number(second ?? 0)) * 1000 + milliseconds;
}

function readDay(text: string): Day | undefined {
  const yearFirst = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return yearFirst.slice(1).map(Number) as Day;

  const yearLast = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4}),?$/.exec(text);
  if (yearLast) {
    const [first, second, year] = [Number(yearLast[1]), Number(yearLast[3]), Number(yearLast[4])];
    // Dates with dots put the day first wherever they are used.
    if (first > 12 || first === second || yearLast[2] === '.') return [year, second, first];
    return second > 12 ? [year, first, second] : undefined;
  }

  const words = text
    .toLowerCase()
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*/, '')
    .replace(/(?<=\d)(st|nd|rd|th)\b|\bat\b/g, '');
  const names = words.match(/[a-z]+/g) ?? [];
  const numbers = (words.match(/\d+/g) ?? []).map(Number).sort((a, b) => a - b);
  const [name = ''] = names;
  const month = MONTHS.findIndex((full) => name.length >= 3 && full.startsWith(name)) + 1;
  const [day = 0, year = 0] = numbers;
  return month && names.length === 1 && numbers.length === 2 && year > 999 && year < 10000
    ? [year, month, day]
    : undefined;
}
