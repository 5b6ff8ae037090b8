import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { number } from '../format.js';
import { Text } from '../parts/text.js';
import { jsonLines, type Token } from './json-lines.js';

const LINES_AT_ONCE = 500;
// Deeper lines would leave no room for their text.
const MAX_INDENT = 12;

export function JsonView({ json }: { json: string }): JSX.Element {
  const lines = useMemo(() => jsonLines(json), [json]);
  const [shown, setShown] = useState(LINES_AT_ONCE);
  return (
    <div class="code" tabIndex={0} role="group" aria-label="Payload">
      {lines.slice(0, shown).map(({ depth, tokens }, index) => (
        <div key={index} style={{ paddingLeft: `${2 * Math.min(depth, MAX_INDENT)}ch` }}>
          {tokens.map(toElement)}
        </div>
      ))}
      {lines.length > shown && (
        <button class="small" onClick={() => setShown(shown + LINES_AT_ONCE)}>
          Show more ({number(lines.length - shown)} lines left)
        </button>
      )}
    </div>
  );
}

function toElement({ kind, text }: Token): JSX.Element {
  if (kind === 'mark' || kind === 'literal') return <span class={`json-${kind}`}>{text}</span>;
  return (
    <span class={`json-${kind}`}>
      <Text>{`"${text}"`}</Text>
      {kind === 'name' && ': '}
    </span>
  );
}
