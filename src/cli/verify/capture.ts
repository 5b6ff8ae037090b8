import { Delivery } from '../../core/delivery.js';
import type { WebhookHeaders } from '../../core/webhook-event.js';
import { UsageError } from '../errors.js';
import { counted } from '../output/format.js';
import { parseHead } from './head.js';

export interface Capture {
  readonly delivery: Delivery;
  /** The request line's path or URL, where there is one. */
  readonly target: string | undefined;
  readonly notes: readonly string[];
}

// All of this reads bytes as Latin-1, as Node reads headers, so that a body comes out byte for byte.
const LEADING_BLANKS = /^(\xef\xbb\xbf)?[ \t\r\n]*/;
const BLANK_LINE = /\r?\n[ \t]*\r?\n/;
const CHUNK_SIZE = /^([\da-f]+)(?:;.*)?\r?\n/i;

/** Reads a raw HTTP request, or its headers and a body that was saved apart. */
export function readCapture(file: Buffer, bodyFile: Buffer | undefined): Capture {
  const text = file.toString('latin1').replace(LEADING_BLANKS, '');
  if (text === '') throw new UsageError('The request is empty.');
  const gap = bodyFile ? null : BLANK_LINE.exec(text);
  const { method, target, headers } = parseHead(text.slice(0, gap?.index));
  if (!bodyFile && !gap && method === 'POST') {
    throw new UsageError('The request has no body. Put it after the headers and an empty line, or pass --body.');
  }

  const saved = bodyFile?.toString('latin1') ?? (gap ? text.slice(gap.index + gap[0].length) : '');
  const { body, notes } = framed(saved, headers);
  const query = target?.split(/\?(.*)/s)[1];
  return { delivery: new Delivery(headers, Buffer.from(body, 'latin1'), method, query), target, notes };
}

/** The body that a server would have taken from these bytes. */
function framed(saved: string, headers: WebhookHeaders): { body: string; notes: string[] } {
  // Most tools save a chunked body already joined, and keep the header.
  if (/chunked/i.test(headers['transfer-encoding'] ?? '')) return { body: joinChunks(saved) ?? saved, notes: [] };
  const length = Number(headers['content-length'] ?? saved.length);
  if (length === saved.length) return { body: saved, notes: [] };
  if (length < saved.length && /^[\r\n]+$/.test(saved.slice(length))) {
    return { body: saved.slice(0, length), notes: ['The trailing line end is past Content-Length, and was left out.'] };
  }
  const sizes = `Content-Length is ${headers['content-length']}, but the saved body has ${counted(saved.length, 'byte')}`;
  return { body: saved, notes: [`${sizes}: it was changed or cut after it arrived.`] };
}

function joinChunks(rest: string): string | undefined {
  let body = '';
  for (;;) {
    const [line, digits = ''] = CHUNK_SIZE.exec(rest) ?? [];
    if (line === undefined) return undefined;
    const size = parseInt(digits, 16);
    if (size === 0) return body;
    body += rest.slice(line.length, line.length + size);
    rest = rest.slice(line.length + size).replace(/^\r?\n/, '');
  }
}
