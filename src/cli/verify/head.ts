import type { WebhookHeaders } from '../../core/webhook-event.js';
import { UsageError } from '../errors.js';

export interface Head {
  readonly method: string;
  readonly target: string | undefined;
  readonly headers: WebhookHeaders;
}

const REQUEST_LINE = /^([A-Z]+) +(\/\S*|https?:\/\/\S+)( +HTTP\/[\d.]+)?$/;
// With the pseudo-headers of HTTP/2, and the tab that copying from a table leaves.
const HEADER_LINE = /^(:?[\w!#$%&'*+.^`|~-]+)(?:[ \t]*:|\t)[ \t]*(.*)$/s;

/** An optional request line and header lines, or headers as a JSON object. */
export function parseHead(text: string): Head {
  if (text.includes('\0')) throw new UsageError('The request is not UTF-8 text. Save it as UTF-8, or as raw bytes.');
  if (text.startsWith('{')) return { method: 'POST', target: undefined, headers: joined(jsonHeaders(text)) };
  const lines = text.split('\n').map((line) => line.trim());
  const [, method, target] = REQUEST_LINE.exec(lines[0] ?? '') ?? [];
  const pairs = lines.flatMap((line, index): [string, string][] => {
    if (line === '' || (index === 0 && method)) return [];
    const [, name, value = ''] = HEADER_LINE.exec(line) ?? [];
    if (name) return [[name, value]];
    // The line is not quoted: it can hold a credential.
    throw new UsageError(`Line ${index + 1} of the request is not "Name: value". An empty line must precede the body.`);
  });
  const headers = joined(pairs);
  return { method: method ?? headers[':method'] ?? 'POST', target: target ?? headers[':path'], headers };
}

function jsonHeaders(text: string): [string, string][] {
  try {
    const headers = Object.entries(JSON.parse(text) as object);
    return headers.map(([name, value]) => [name, [value].flat().join(', ')]);
  } catch {
    throw new UsageError('The request starts with "{", but is not a JSON object of headers.');
  }
}

/** As Node gives them: names in lower case, and repeats joined. */
function joined(pairs: readonly [string, string][]): WebhookHeaders {
  const headers = new Map<string, string>();
  for (const [name, value] of pairs) {
    const earlier = headers.get(name.toLowerCase());
    headers.set(name.toLowerCase(), earlier === undefined ? value : `${earlier}, ${value}`);
  }
  return Object.fromEntries(headers);
}
