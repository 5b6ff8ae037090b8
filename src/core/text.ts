// Control characters, line separators and bidirectional overrides can forge log lines or drive a terminal.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function trimTo(limit: number, text: string): string {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/** A sender's or user's text as one harmless line. */
export function printable(text: string, limit = 200): string {
  return trimTo(limit, text).replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
