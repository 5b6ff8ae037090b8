// Control characters, line separators and direction marks can forge log lines or drive a terminal.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\p{Bidi_Control}]/gu;

export function trimTo(limit: number, text: string): string {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/** A sender's or user's text as one harmless line. The escapes are JSON's, so a line of JSON keeps its value. */
export function printable(text: string, limit = 200): string {
  return trimTo(limit, text).replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
