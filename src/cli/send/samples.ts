import { COMMERCE_SAMPLES } from './commerce-samples.js';
import { MESSAGING_SAMPLES } from './messaging-samples.js';
import { PLATFORM_SAMPLES } from './platform-samples.js';
import type { Samples } from './sample.js';

/** By preset. */
export const SAMPLES: Samples = { ...COMMERCE_SAMPLES, ...MESSAGING_SAMPLES, ...PLATFORM_SAMPLES };
