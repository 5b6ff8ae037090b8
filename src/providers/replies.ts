import type { Reply } from '../core/provider.js';

export function jsonReply(value: unknown): Reply {
  return { status: 200, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

/** It echoes the caller's text, which a browser must never take for a page. */
export function textReply(body: string): Reply {
  return { status: 200, headers: { 'content-type': 'text/plain', 'x-content-type-options': 'nosniff' }, body };
}
