import { type Guess, guess } from './guess.js';
import { jsonSpellings } from './json-spellings.js';

// Bodies are Latin-1 here, one character for each byte.
type Step = (body: string) => Guess<string>[];

const BOM = '\xef\xbb\xbf';
const FIX = 'Save and forward the body as raw bytes.';

const byteOrderMark: Step = (body) => [
  body.startsWith(BOM)
    ? guess(body.slice(BOM.length), 'byte_order_mark', `A byte-order mark was added to the body. ${FIX}`)
    : guess(BOM + body, 'byte_order_mark', `The body has lost the byte-order mark that was signed. ${FIX}`),
];

const lineEnds: Step = (body) => [
  body.includes('\r\n')
    ? guess(body.replaceAll('\r\n', '\n'), 'line_ends', `The body's line ends were changed from LF to CRLF. ${FIX}`)
    : guess(body.replaceAll('\n', '\r\n'), 'line_ends', `The body's line ends were changed from CRLF to LF. ${FIX}`),
];

const trailingLineEnd: Step = (body) => [
  ...[body.replace(/\r?\n$/, ''), body.trimEnd()].map((shorter) =>
    guess(shorter, 'trailing_line_end', `A trailing line end or space was added to the body, as editors do. ${FIX}`),
  ),
  ...['\n', '\r\n'].map((end) =>
    guess(body + end, 'trailing_line_end', `The body has lost the trailing line end that was signed. ${FIX}`),
  ),
];

const reserialised: Step = (body) =>
  jsonSpellings(Buffer.from(body, 'latin1').toString()).flatMap(({ text, style }) => {
    const explanation = `The JSON was parsed and written again; it was signed ${style}. ${FIX}`;
    return ['', '\n'].map((end) => guess(Buffer.from(text + end).toString('latin1'), 'reserialised_json', explanation));
  });

/** The body as given, and then what it may have been. Each has the simplest explanation that gives it. */
export function bodyGuesses(body: Buffer): Guess<Buffer>[] {
  const found = new Map<string, Guess<string>['causes']>([[body.toString('latin1'), []]]);
  const extend = (step: Step, bodies = [...found]): void => {
    for (const [text, earlier] of bodies) {
      for (const { value, causes } of step(text)) if (!found.has(value)) found.set(value, [...earlier, ...causes]);
    }
  };
  extend(byteOrderMark);
  const withAndWithoutMark = [...found];
  extend(trailingLineEnd);
  extend(lineEnds);
  extend(reserialised, withAndWithoutMark);
  return [...found].map(([text, causes]) => ({ value: Buffer.from(text, 'latin1'), causes }));
}
