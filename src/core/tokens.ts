// Registered symbols, because an app can load the ESM and the CommonJS build at once.
const token = (name: string): symbol => Symbol.for(`nestjs-webhook-inbox:${name}`);

export const OPTIONS = token('options');
export const SETTINGS = token('settings');
export const LOG = token('log');
export const SENDERS = token('senders');
export const INBOX = token('inbox');
export const RUNTIME = token('runtime');
export const DISPATCHER = token('dispatcher');
export const INTAKE = token('intake');
export const MONITOR = token('monitor');
export const SERVICE = token('service');
