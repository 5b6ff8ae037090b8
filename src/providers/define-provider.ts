import type { ProviderDefinition, ProviderOptions, WebhookProvider } from '../core/provider.js';

/** A function from options to a provider, such as `stripe`. */
export interface Preset<Options extends ProviderOptions = ProviderOptions> {
  (options: Options): WebhookProvider;
  readonly definition: ProviderDefinition;
}

type WithOptionalKey<Options extends ProviderOptions, Key> = Omit<ProviderDefinition<Options, Key>, 'key'> &
  Partial<Pick<ProviderDefinition<Options, Key>, 'key'>>;

/** Describes a sender. Without `key`, the keys are the secrets as they are. */
export function defineProvider<Options extends ProviderOptions = ProviderOptions, Key = string>(
  description: WithOptionalKey<Options, Key>,
): Preset<Options> {
  const definition = { key: (secret: string): unknown => secret, ...description } as ProviderDefinition;
  return Object.assign((options: Options): WebhookProvider => ({ definition, options }), { definition });
}
