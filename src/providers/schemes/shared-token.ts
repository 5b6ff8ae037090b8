import { sha256 } from '../../core/hash.js';
import type { Verdict } from '../../core/provider.js';
import type { WebhookHeaders } from '../../core/webhook-event.js';
import { missingHeader, refuse, safeEqual } from '../verdict.js';

/** Hashed first, so that the time taken does not give away the token's length. */
export function isSameToken(expected: string, given: string | Buffer): boolean {
  return safeEqual(sha256(expected), sha256(given));
}

/** For senders that sign nothing, and send the secret itself. List the header in `credentialHeaders`. */
export function verifyToken(headers: WebhookHeaders, name: string, tokens: readonly string[]): Verdict {
  const value = headers[name];
  if (!value) return missingHeader(name);
  // Node reads a header's bytes as Latin-1.
  const given = Buffer.from(value, 'latin1');
  if (tokens.some((token) => isSameToken(token, given))) return { ok: true };
  return refuse('signature_mismatch', `no secret matched the ${name} header (${tokens.length} tried)`);
}
