import { printable } from '../../core/text.js';

// A log keeps these marks, but in a table they would reorder the columns beside them.
const DIRECTION_MARK = /\p{Bidi_Control}/gu;

/** One line that can drive no terminal. The escapes are JSON's, so a line of JSON keeps its value. */
export function harmless(line: string): string {
  return printable(line, Infinity).replace(
    DIRECTION_MARK,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
