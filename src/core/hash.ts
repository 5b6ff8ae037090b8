import { hash } from 'node:crypto';

export function sha256(data: string | Buffer): string {
  return hash('sha256', data);
}

/** JSON keeps the parts apart, and escapes lone surrogates that UTF-8 would merge. */
export function hashOf(parts: readonly unknown[]): string {
  return sha256(JSON.stringify(parts));
}
