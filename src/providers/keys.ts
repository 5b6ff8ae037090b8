import { messageOf } from '../core/errors.js';
import type { KeyOption, ProviderDefinition } from '../core/provider.js';

/** Its message completes the sentence "the secret …", and never holds the secret. */
export class UnusableSecret extends Error {}

const QUOTED = /^(["'])(.*)\1$/s;
// What a template string makes of an unset variable.
const UNSET = new Set(['undefined', 'null']);

/** Without the spaces, line ends and quotes that `.env` files leave. */
export function cleanSecret(secret: string): string {
  return secret.trim().replace(QUOTED, '$2').trim();
}

export function decodeKeys(definition: ProviderDefinition, option: KeyOption, value: unknown): unknown[] {
  if (!Array.isArray(value)) return decodeKey(definition, option, value, '');
  if (value.length === 0) throw new UnusableSecret('is an empty list');
  return value.flatMap((secret, index) => decodeKey(definition, option, secret, `has an entry [${index}] that `));
}

function decodeKey(definition: ProviderDefinition, option: KeyOption, secret: unknown, subject: string): unknown[] {
  const unusable = (problem: string): Error => new UnusableSecret(subject + problem);
  if (secret === undefined || secret === null) throw unusable('is not set');
  if (typeof secret !== 'string') throw unusable(`is of type ${typeof secret}, not a string`);
  const clean = cleanSecret(secret);
  if (clean === '') throw unusable('is empty or blank');
  if (UNSET.has(clean)) throw unusable(`is the word "${clean}"`);
  if (clean === 'whsec_' || clean === definition.secretPrefix) throw unusable(`is only the prefix "${clean}"`);

  let key: unknown;
  try {
    key = definition.key(clean, option);
  } catch (error) {
    throw unusable(`cannot be used: ${messageOf(error).replaceAll(clean, '[secret]')}`);
  }
  if (key === '' || (Buffer.isBuffer(key) && key.length === 0)) throw unusable('decodes to an empty key');
  // Where users choose the secret, its outer spaces or quotes may be meant.
  return key === clean && secret !== clean ? [key, secret] : [key];
}
