import { createInterface } from 'node:readline/promises';
import { Redactor } from '../../core/redactor.js';
import { printable } from '../../core/text.js';

const URL_PASSWORD = /(:\/\/[^\s:/@]*:)\S*@/g;
const CLEAR_LINE = '\r\x1b[K';
const LONG_WORK = 100;
const PROGRESS_MS = { terminal: 100, log: 2000 };

/** All output: results on stdout, everything else on stderr, and no control character of anyone else's on either. */
export class Terminal {
  printsJson = false;
  readonly redactor = new Redactor();
  private readonly writeResult = process.stdout.write.bind(process.stdout);
  private progressAt = -Infinity;
  private showsProgress = false;

  constructor() {
    // A failed write is reported to its caller; without a listener it would also crash the process.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  }

  get canAsk(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY;
  }

  /** Prints `data` under `--json`, and otherwise `lines`. */
  result(data: unknown, lines: readonly string[]): Promise<void> {
    this.clearProgress();
    const chosen = this.printsJson ? JSON.stringify(data, null, 2).split('\n') : lines;
    return new Promise((resolve, reject) =>
      this.writeResult(
        chosen.map((line) => `${printable(line, Infinity)}\n`).join(''),
        (error?: NodeJS.ErrnoException | null) =>
          // A reader that has seen enough, such as `head`, is no failure.
          error && error.code !== 'EPIPE' ? reject(error) : resolve(),
      ),
    );
  }

  note(text: string): void {
    this.clearProgress();
    const lines = this.redactor.redact(text).replace(URL_PASSWORD, '$1[password]@').split('\n');
    process.stderr.write(lines.map((line) => `${printable(line, Infinity)}\n`).join(''));
  }

  /** Silent for little work. One line that is rewritten on a terminal, and a line now and then in a log. */
  progress(done: number, text: string): void {
    if (done < LONG_WORK) return;
    const { isTTY } = process.stderr;
    if (performance.now() - this.progressAt < PROGRESS_MS[isTTY ? 'terminal' : 'log']) return;
    this.progressAt = performance.now();
    if (!isTTY) return this.note(text);
    process.stderr.write(CLEAR_LINE + printable(text, Infinity));
    this.showsProgress = true;
  }

  /** Anything but a yes is a no, the end of input included. */
  async confirm(question: string): Promise<boolean> {
    this.clearProgress();
    const reader = createInterface({ input: process.stdin, output: process.stderr, prompt: `${question} [y/N] ` });
    reader.prompt();
    const answer = await reader[Symbol.asyncIterator]().next();
    reader.close();
    return /^y(es)?$/i.test(String(answer.value).trim());
  }

  /** From here on, what other code prints goes to stderr, so that stdout holds the result alone. */
  reserveStdout(): void {
    process.stdout.write = process.stderr.write.bind(process.stderr);
  }

  async flush(): Promise<void> {
    this.clearProgress();
    await new Promise((resolve) => this.writeResult('', resolve));
    await new Promise((resolve) => process.stderr.write('', resolve));
  }

  private clearProgress(): void {
    if (this.showsProgress) process.stderr.write(CLEAR_LINE);
    this.showsProgress = false;
  }
}
