import { timingSafeEqual } from 'node:crypto';
import type { Refusal, RefusalReason } from '../core/provider.js';

export function refuse(reason: RefusalReason, detail: string): Refusal {
  return { ok: false, reason, detail };
}

export function missingHeader(name: string): Refusal {
  return refuse('signature_missing', `the ${name} header is missing or empty`);
}

export function malformedHeader(name: string): Refusal {
  return refuse('signature_malformed', `the ${name} header is not in the sender's form`);
}

export function noSecretMatched(keys: readonly unknown[]): Refusal {
  return refuse('signature_mismatch', `no secret matched the signature (${keys.length} tried)`);
}

/** In constant time for texts of one length. The length of a signature is no secret; hash a token first. */
export function safeEqual(expected: string, given: string): boolean {
  const [left, right] = [Buffer.from(expected), Buffer.from(given)];
  return left.length === right.length && timingSafeEqual(left, right);
}
