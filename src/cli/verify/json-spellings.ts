import { parseJson } from '../../core/json.js';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[{]\s*[\]}]|[[\]{},:]|[^\s[\]{},:"]+/g;

const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
const escapeNonAscii = (text: string): string => text.replace(/[\u0080-\uffff]/g, unicodeEscape);
const escapeSlashes = (text: string): string => text.replaceAll('/', '\\/');
const plain = (token: string): string => JSON.stringify(JSON.parse(token));

/** How the usual serialisers write a string. */
const STRING_STYLES: readonly [string, (token: string) => string][] = [
  ['', (token) => token],
  [', with no needless escapes', plain],
  [', with non-ASCII characters escaped', (token) => escapeNonAscii(plain(token))],
  [', with slashes escaped', (token) => escapeSlashes(plain(token))],
  [', with slashes and non-ASCII characters escaped', (token) => escapeSlashes(escapeNonAscii(plain(token)))],
  [', with <, > and & escaped', (token) => plain(token).replace(/[<>&\u2028\u2029]/g, unicodeEscape)],
];

const LAYOUTS: readonly [string, (tokens: readonly string[]) => string][] = [
  ['without spaces', (tokens) => tokens.join('')],
  ['with a space after each comma and colon', (tokens) => tokens.map((t) => (/^[,:]$/.test(t) ? `${t} ` : t)).join('')],
  ['indented by two spaces', (tokens) => indented(tokens, '  ')],
  ['indented by four spaces', (tokens) => indented(tokens, '    ')],
  ['indented by tabs', (tokens) => indented(tokens, '\t')],
];

/** Other ways to write the same JSON. It works on tokens, as parsing would reorder keys and respell numbers. */
export function jsonSpellings(json: string): { text: string; style: string }[] {
  try {
    parseJson(json);
  } catch {
    return [];
  }
  const tokens = json.match(TOKEN) ?? [];
  return STRING_STYLES.flatMap(([escapes, write]) => {
    const written = tokens.map((token) => (token.startsWith('"') ? write(token) : token.replace(/\s/g, '')));
    return LAYOUTS.map(([layout, join]) => ({ text: join(written), style: layout + escapes }));
  });
}

function indented(tokens: readonly string[], unit: string): string {
  let depth = 0;
  const spaced = tokens.map((token) => {
    if (token === '{' || token === '[') return `${token}\n${unit.repeat(++depth)}`;
    if (token === '}' || token === ']') return `\n${unit.repeat(--depth)}${token}`;
    if (token === ',') return `,\n${unit.repeat(depth)}`;
    return token === ':' ? ': ' : token;
  });
  return spaced.join('');
}
