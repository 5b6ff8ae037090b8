/** An invalid date is dropped when the event is stored, so these take any value. */
export function fromUnixSeconds(value: unknown): Date | undefined {
  return typeof value === 'number' ? new Date(value * 1000) : undefined;
}

export function fromIsoText(value: unknown): Date | undefined {
  return typeof value === 'string' ? new Date(value) : undefined;
}

export function fromUnixMilliseconds(value: unknown): Date | undefined {
  return typeof value === 'number' ? new Date(value) : undefined;
}
