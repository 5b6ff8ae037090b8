/** Recursive code downstream, such as `JSON.stringify` and class-transformer, overflows the stack on deeper input. */
const MAX_JSON_DEPTH = 200;

const LONG_NUMBER = /[:,[]\s*-?\d{16}/;
const INTEGER = /^-?\d+$/;
const TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;

/** `JSON.parse`, except that integers beyond 2^53 become strings instead of losing digits. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (isDeeperThan(MAX_JSON_DEPTH, value)) throw new RangeError(`JSON is nested deeper than ${MAX_JSON_DEPTH} levels`);
  return LONG_NUMBER.test(text) ? JSON.parse(quoteUnsafeIntegers(text)) : value;
}

function quoteUnsafeIntegers(validJson: string): string {
  let inString = false;
  return validJson.replace(TOKEN, (token) => {
    if (token === '"') inString = !inString;
    return !inString && INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  });
}

function isDeeperThan(limit: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return limit === 0 || Object.values(value).some((child) => isDeeperThan(limit - 1, child));
}

/** The value at a path of property names, or undefined where the path breaks off. */
export function at(value: unknown, ...path: (string | number)[]): unknown {
  for (const name of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, name)) return undefined;
    value = (value as Record<string | number, unknown>)[name];
  }
  return value;
}

/** The non-empty string or the number at a path, as text. */
export function textAt(value: unknown, ...path: (string | number)[]): string | undefined {
  const found = at(value, ...path);
  return (typeof found === 'string' && found !== '') || typeof found === 'number' ? String(found) : undefined;
}
