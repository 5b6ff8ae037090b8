import type { HeaderFormat } from './hmac-provider.js';

/** The form `t=<time>,v1=<signature>[,v1=…]`. Spaces around a part are allowed, and other keys are ignored. */
export function timestampedHeader({ time = 't', signature = 'v1', separator = ',' } = {}): HeaderFormat {
  return {
    timed: true,
    parse(value) {
      const parts = value.split(separator).map((part) => part.trim());
      const valuesOf = (key: string): string[] =>
        parts.filter((part) => part.startsWith(`${key}=`)).map((part) => part.slice(key.length + 1));
      const [timestamp] = valuesOf(time);
      const signatures = valuesOf(signature);
      return timestamp && signatures.length > 0 ? { timestamp, signatures } : undefined;
    },
    format: (digest, timestamp) => `${time}=${timestamp}${separator}${signature}=${digest}`,
  };
}
