import { InvalidArgumentError } from 'commander';

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AGE = /^(\d+)([smhd])$/;
const UNIX_SECONDS = /^\d{10}$/;
// A time of day needs its zone: the operator's is seldom the server's.
const ISO_TIME = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d))?$/;

export function parseTime(text: string): Date {
  const time = new Date(millisecondsOf(text));
  if (!Number.isNaN(time.getTime())) return time;
  throw new InvalidArgumentError(
    'Give an age (30m, 2h, 7d), a UTC day (2027-03-01), a time with its zone (2027-03-01T14:30+03:30) or Unix seconds.',
  );
}

function millisecondsOf(text: string): number {
  const [, count, unit = ''] = AGE.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (UNIT_MS[unit] ?? NaN);
  if (UNIX_SECONDS.test(text)) return Number(text) * 1000;
  const [, day] = ISO_TIME.exec(text) ?? [];
  // Date.parse would turn 30 February into March.
  return day && new Date(day).toJSON()?.startsWith(day) ? Date.parse(text) : NaN;
}

export function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

export function parseDays(text: string): number {
  if (text === 'forever') return Infinity;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of days above 0, or "forever".');
}

/** An empty value is most often an unset shell variable. */
export function parseText(text: string): string {
  if (text !== '') return text;
  throw new InvalidArgumentError('It is empty.');
}

export function parseHttpUrl(text: string): string {
  const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null;
  if (url && !url.username && !url.password) return text;
  throw new InvalidArgumentError('Give a URL that starts with http:// or https://, with no password in it.');
}
