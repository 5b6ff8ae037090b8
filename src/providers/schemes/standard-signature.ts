import { createHmac, sign, verify } from 'node:crypto';
import type { Delivery } from '../../core/delivery.js';
import type { ProviderDefinition, ProviderOptions, Verdict } from '../../core/provider.js';
import type { WebhookHeaders } from '../../core/webhook-event.js';
import { TIME_UNITS } from '../time-units.js';
import { malformedHeader, missingHeader, noSecretMatched, safeEqual } from '../verdict.js';
import { fromBase64 } from './encodings.js';
import { privateKeyFrom } from './public-keys.js';
import { type StandardKey, standardKey } from './standard-keys.js';

/** Each one hashes the whole body, and anyone can send a header full of them. */
const MAX_PUBLIC_KEY_SIGNATURES = 8;

type HeaderFamily = 'webhook' | 'svix';

type StandardSteps = Required<
  Pick<ProviderDefinition<ProviderOptions, StandardKey>, 'key' | 'toleranceSeconds' | 'verify' | 'sign'>
>;

/** The Standard Webhooks signature. Both families of headers are accepted; `family` is the one that the sender uses. */
export function standardSignature(family: HeaderFamily, key = standardKey): StandardSteps {
  return {
    key,
    toleranceSeconds: 300,
    verify: (delivery, { keys }) => verifyStandard(delivery, keys, family),
    sign({ body, secret, now, id }) {
      const timestamp = TIME_UNITS.seconds.format(now);
      const signed = signedBytes(id, timestamp, body);
      const [shared] = secret.startsWith('-----BEGIN') ? [] : key(secret, 'secret').shared;
      const signature = shared
        ? `v1,${digest(shared, signed)}`
        : `v1a,${sign(null, signed, privateKeyFrom(secret)).toString('base64')}`;
      return {
        headers: { [`${family}-id`]: id, [`${family}-timestamp`]: timestamp, [`${family}-signature`]: signature },
      };
    },
  };
}

/** The id that was verified. The other family's id header is unsigned, and anyone can add it. */
export function standardId({ headers }: Delivery): string | undefined {
  return headers[`${familyOf(headers) ?? 'webhook'}-id`];
}

export function verifyStandard(delivery: Delivery, keys: readonly StandardKey[], usual: HeaderFamily): Verdict {
  const { headers, rawBody } = delivery;
  const family = familyOf(headers) ?? usual;
  const [value, id, timestamp] = ['signature', 'id', 'timestamp'].map((part) => headers[`${family}-${part}`]);
  if (!value) return missingHeader(`${family}-signature`);
  if (!id) return missingHeader(`${family}-id`);
  if (!timestamp) return missingHeader(`${family}-timestamp`);
  const signedAt = TIME_UNITS.seconds.parse(timestamp);
  if (Number.isNaN(signedAt)) return malformedHeader(`${family}-timestamp`);
  const v1 = signaturesIn(value, 'v1,');
  const v1a = signaturesIn(value, 'v1a,').flatMap((text) => fromBase64(text) ?? []);
  if (v1.length + v1a.length === 0) return malformedHeader(`${family}-signature`);

  const signed = signedBytes(id, timestamp, rawBody);
  const matches = ({ shared, publicKey }: StandardKey): boolean =>
    publicKey
      ? v1a.slice(0, MAX_PUBLIC_KEY_SIGNATURES).some((given) => verify(null, signed, publicKey, given))
      : shared.map((key) => digest(key, signed)).some((expected) => v1.some((given) => safeEqual(expected, given)));
  return keys.some(matches) ? { ok: true, signedAt } : noSecretMatched(keys);
}

function familyOf(headers: WebhookHeaders): HeaderFamily | undefined {
  return (['svix', 'webhook'] as const).find((family) => headers[`${family}-signature`]);
}

// A repeated header arrives joined by a comma and a space.
function signaturesIn(header: string, version: string): string[] {
  return header.split(/,? /).flatMap((part) => (part.startsWith(version) ? part.slice(version.length) : []));
}

function signedBytes(id: string, timestamp: string, body: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${id}.${timestamp}.`), body]);
}

function digest(key: Buffer, signed: Buffer): string {
  return createHmac('sha256', key).update(signed).digest('base64');
}
