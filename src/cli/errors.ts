/** The command cannot be carried out as it was given. Nothing was changed. */
export class UsageError extends Error {
  override name = 'UsageError';
}

const USAGE_ERRORS = ['UsageError', 'WebhooksUsageError'];

export function exitCodeOf(error: unknown): 1 | 2 {
  return error instanceof Error && USAGE_ERRORS.includes(error.name) ? 2 : 1;
}
