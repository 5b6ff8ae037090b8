export type CauseCode =
  | 'clock'
  | 'secret_prefix'
  | 'secret_decoded'
  | 'secret_not_decoded'
  | 'secret_line_end'
  | 'trailing_line_end'
  | 'line_ends'
  | 'byte_order_mark'
  | 'reserialised_json'
  | 'url'
  | 'other_sender'
  | 'unknown';

export interface Cause {
  readonly code: CauseCode;
  readonly explanation: string;
}

/** What may have been signed, and what is wrong if it was. The value as given has no causes. */
export interface Guess<Value> {
  readonly value: Value;
  readonly causes: readonly Cause[];
}

export function guess<Value>(value: Value, code: CauseCode, explanation: string): Guess<Value> {
  return { value, causes: [{ code, explanation }] };
}
