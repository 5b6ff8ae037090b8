import type { KeyObject } from 'node:crypto';
import type { KeyOption } from '../../core/provider.js';
import { fromBase64 } from './encodings.js';
import { ed25519PublicKey } from './public-keys.js';

export interface StandardKey {
  /** For `v1`: each reading of one secret. The first one signs. */
  readonly shared: readonly Buffer[];
  /** For `v1a`. */
  readonly publicKey?: KeyObject;
}

export function decodeStandardSecret(secret: string): Buffer | undefined {
  return fromBase64(secret.replace(/^whsec_/, ''));
}

/** The option decides the kind of key, never the text: a public key taken for a secret would let anyone sign. */
export function standardKey(text: string, option: KeyOption): StandardKey {
  if (option === 'publicKey') {
    const raw = fromBase64(text.replace(/^whpk_/, ''));
    return { shared: [], publicKey: ed25519PublicKey(raw, 'whpk_ and then 32 bytes in base64') };
  }
  if (text.startsWith('whpk_')) throw new Error('it is a public key, which belongs in the publicKey option');
  const key = decodeStandardSecret(text);
  if (!key) throw new Error('it must be whsec_ and then base64');
  return { shared: [key] };
}
