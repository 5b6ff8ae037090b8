export interface Token {
  readonly kind: 'name' | 'string' | 'literal' | 'mark';
  /** A string's text is without its quotes. */
  readonly text: string;
}

export interface Line {
  readonly depth: number;
  readonly tokens: Token[];
}

const TOKEN = /"((?:[^"\\]+|\\.)*)"?(:?)|(\{\}|\[\]|[{}[\],])|[^"{}[\],]+/g;

/** Lays out compact JSON without parsing it, so that a text that was cut short shows as far as it goes. */
export function jsonLines(json: string): Line[] {
  const lines: Line[] = [];
  let depth = 0;
  let isLineOver = true;
  for (const [whole, string, colon, mark] of json.matchAll(TOKEN)) {
    const closes = mark === '}' || mark === ']';
    if (closes) depth--;
    if (isLineOver || closes) lines.push({ depth, tokens: [] });
    const kind = string !== undefined ? (colon ? 'name' : 'string') : mark ? 'mark' : 'literal';
    lines.at(-1)?.tokens.push({ kind, text: string ?? whole });
    const opens = mark === '{' || mark === '[';
    if (opens) depth++;
    isLineOver = opens || mark === ',';
  }
  return lines;
}
