import type { Preset } from './define-provider.js';
import { bezanbecard } from './presets/bezanbecard.js';
import { irnoti } from './presets/irnoti.js';
import { stripe } from './presets/stripe.js';

/** Every preset, by its name in kebab-case. */
export const PRESETS: Readonly<Record<string, Preset>> = Object.fromEntries(
  [bezanbecard, irnoti, stripe].map((preset) => [preset.definition.preset, preset]),
);
