import type { ProviderDefinition } from '../../core/provider.js';
import { cleanSecret, decodeKeys } from '../../providers/keys.js';
import { fromBase64, fromHex } from '../../providers/schemes/encodings.js';
import type { Account } from '../senders/account.js';
import { type CauseCode, type Guess, guess } from './guess.js';

type Keys = readonly unknown[];

/** Keys that a signer may have made of the account's secrets. */
export function keyGuesses({ definition, secrets }: Account): Guess<Keys>[] {
  return secrets.map(cleanSecret).flatMap((secret) => guessesFor(secret, definition));
}

function guessesFor(secret: string, definition: ProviderDefinition): Guess<Keys>[] {
  const { preset, secretPrefix: prefix = 'whsec_' } = definition;
  const bare = secret.startsWith(prefix) ? secret.slice(prefix.length) : secret;
  const [ownKey] = decodeKeys(definition, 'secret', secret);
  const decodes = typeof ownKey !== 'string';
  const signedWith = (key: string | Buffer | undefined, code: CauseCode, how: string): Guess<Keys>[] => {
    const rule = decodes ? `${preset} decodes it first` : `${preset} uses the whole secret as it stands`;
    const explanation = `The request was signed with the secret ${how}, but ${rule}. Correct the signer or the secret.`;
    return key === undefined ? [] : [guess([shapedLike(ownKey, key)], code, explanation)];
  };

  const lostPrefix = `The secret has lost its prefix. Put "${prefix}" back in front of it.`;
  return [
    ...(bare === secret && !decodes ? [guess([prefix + secret], 'secret_prefix', lostPrefix)] : []),
    ...(decodes
      ? [bare, prefix + bare].flatMap((text) => signedWith(text, 'secret_not_decoded', 'as text'))
      : signedWith(bare, 'secret_prefix', `without its "${prefix}" prefix`)),
    ...signedWith(fromBase64(bare.replaceAll('-', '+').replaceAll('_', '/')), 'secret_decoded', 'decoded from base64'),
    ...signedWith(fromHex(bare), 'secret_decoded', 'decoded from hex'),
    ...['\n', '\r\n'].flatMap((end) => signedWith(secret + end, 'secret_line_end', 'and a line end after it')),
  ];
}

/** Standard Webhooks wraps its keys; other schemes take them bare. */
function shapedLike(ownKey: unknown, key: string | Buffer): unknown {
  return ownKey instanceof Object && 'shared' in ownKey ? { shared: [Buffer.from(key)] } : key;
}
