import { type KeyObject, sign, verify } from 'node:crypto';
import type { ProviderDefinition, ProviderOptions } from '../../core/provider.js';
import { TIME_UNITS } from '../time-units.js';
import { malformedHeader, missingHeader, noSecretMatched } from '../verdict.js';
import { fromBase64, fromHex } from './encodings.js';
import { privateKeyFrom } from './public-keys.js';

interface PublicKeyScheme {
  readonly header: string;
  readonly timestampHeader: string;
  /** Null for Ed25519, which has its own. */
  readonly digest: 'sha256' | null;
  readonly encoding: 'hex' | 'base64';
}

type SignatureSteps = Pick<ProviderDefinition<ProviderOptions, KeyObject>, 'credential' | 'verify' | 'sign'>;

/** A public-key signature over `<unix seconds><body>`. */
export function publicKeySignature({ header, timestampHeader, digest, encoding }: PublicKeyScheme): SignatureSteps {
  const decode = encoding === 'hex' ? fromHex : fromBase64;
  const signedBytes = (timestamp: string, body: Buffer): Buffer => Buffer.concat([Buffer.from(timestamp), body]);

  return {
    credential: 'publicKey',

    verify({ headers, rawBody }, { keys }) {
      const { [header]: value, [timestampHeader]: timestamp } = headers;
      if (!value) return missingHeader(header);
      if (!timestamp) return missingHeader(timestampHeader);
      const signature = decode(value);
      if (!signature) return malformedHeader(header);
      const signedAt = TIME_UNITS.seconds.parse(timestamp);
      if (Number.isNaN(signedAt)) return malformedHeader(timestampHeader);

      const signed = signedBytes(timestamp, rawBody);
      return keys.some((key) => verify(digest, signed, key, signature))
        ? { ok: true, signedAt }
        : noSecretMatched(keys);
    },

    sign({ body, secret, now }) {
      const timestamp = TIME_UNITS.seconds.format(now);
      const signature = sign(digest, signedBytes(timestamp, body), privateKeyFrom(secret));
      return { headers: { [header]: signature.toString(encoding), [timestampHeader]: timestamp } };
    },
  };
}
