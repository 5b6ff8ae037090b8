import { cleanSecret } from '../../providers/keys.js';
import { UsageError } from '../errors.js';

/** `stripe-eu` and `API_KEY` give `STRIPE_EU_API_KEY`. */
export function variableOf(provider: string, suffix: string): string {
  return `${provider.toUpperCase().replace(/\W/g, '_')}_${suffix}`;
}

export function isSet(variable: string): boolean {
  return cleanSecret(process.env[variable] ?? '') !== '';
}

/** The value of the variable that `--key-env` names, or else of the usual one. */
export function readVariable(usual: string, chosen?: string): string {
  const variable = chosen ?? usual;
  if (isSet(variable)) return process.env[variable] as string;
  // It is not quoted, because a slip puts the key itself there.
  if (chosen !== undefined)
    throw new UsageError('The variable that --key-env names is not set. Give its name, with no $.');
  throw new UsageError(`${usual} is not set. Set it, or load it with --env-file.`);
}
