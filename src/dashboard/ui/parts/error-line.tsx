import type { JSX } from 'preact';
import { Text } from './text.js';

/** The error's name is set apart, or its Latin letters would decide the direction of a Persian message. */
export function ErrorLine({ children }: { children: string }): JSX.Element {
  const name = /^\w+: /.exec(children)?.[0] ?? '';
  return (
    <>
      {name}
      <Text>{children.slice(name.length)}</Text>
    </>
  );
}
