const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)$/i;

const digits = (text: string): number => (/^\d{1,16}$/.test(text) ? Number(text) : NaN);

/**
 * How senders write a signed time. `parse` gives milliseconds, or NaN. It is strict, because a time that may hold
 * other text lets bytes move between the parts of a signed string.
 */
export const TIME_UNITS = {
  seconds: { parse: (text: string) => digits(text) * 1000, format: (ms: number) => String(Math.floor(ms / 1000)) },
  milliseconds: { parse: digits, format: (ms: number) => String(ms) },
  iso: {
    parse: (text: string) => (RFC_3339.test(text) ? Date.parse(text) : NaN),
    format: (ms: number) => new Date(ms).toISOString(),
  },
};
