import type { ProviderDefinition } from '../../core/provider.js';
import { PRESETS } from '../../providers/presets.js';
import { UsageError } from '../errors.js';

const NAMES = Object.keys(PRESETS).join(', ');

export const PRESET_HELP = `\n\nPresets:\n${NAMES.replace(/(.{1,76})(?: |$)/g, '  $1\n').trimEnd()}`;

export function isPreset(name: string): boolean {
  return Object.hasOwn(PRESETS, name);
}

export function presetNamed(name: string): ProviderDefinition {
  const preset = isPreset(name) ? PRESETS[name] : undefined;
  if (preset) return preset.definition;
  throw new UsageError(`"${name}" is not a preset. Pass --preset with one of these, or --module: ${NAMES}.`);
}
