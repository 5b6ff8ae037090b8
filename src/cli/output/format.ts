import { printable } from '../../core/text.js';

type Cell = string | number | undefined;

const SPANS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

/** Lines with their columns aligned. Nothing is cut, so that an id can be copied. */
export function table(rows: readonly (readonly Cell[])[]): string[] {
  const texts = rows.map((row) => row.map((cell) => printable(String(cell ?? '-'), Infinity)));
  const widths: number[] = [];
  for (const row of texts) row.forEach((text, column) => (widths[column] = Math.max(widths[column] ?? 0, text.length)));
  return texts.map((row) =>
    row
      .map((text, column) => text.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** A table of the fields that have a value. */
export function fields(values: Readonly<Record<string, Cell>>): string[] {
  return table(Object.entries(values).filter(([, value]) => value !== undefined && value !== ''));
}

export function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', title, ...indent(lines)] : [];
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** In a form that `--since` takes. */
export function formatTime(time: Date): string {
  return time.toISOString().replace(/\.\d+/, '');
}

export function formatDuration(ms: number): string {
  const [unit, size] = SPANS.find(([, span]) => ms >= 2 * span) ?? ['ms', 1];
  return `${Math.round(ms / size)} ${unit}`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
