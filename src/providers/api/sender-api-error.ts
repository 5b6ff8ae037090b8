/** A call to a sender's API that failed, or whose reply cannot be understood. It never holds the API key. */
export class SenderApiError extends Error {
  override name = 'SenderApiError';

  constructor(
    message: string,
    /** The HTTP status, where the sender refused the call. */
    readonly status?: number,
    /** The sender's own name for the error. */
    readonly code?: string,
  ) {
    super(message);
  }
}
