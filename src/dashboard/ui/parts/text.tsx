import type { JSX } from 'preact';
import { withoutOverrides } from '../format.js';

/** Text that someone else wrote. It takes its own direction, and cannot change that of its neighbours. */
export function Text({ children }: { children: string }): JSX.Element {
  return <bdi>{withoutOverrides(children)}</bdi>;
}
