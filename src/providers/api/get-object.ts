import { NonRetryableError } from '../../core/errors.js';
import { textAt } from '../../core/json.js';
import { printable } from '../../core/text.js';
import type { ApiCall, ApiClient } from './api-client.js';

// The id comes from a payload, and must not be able to lead the API key to another path.
const DOT_SEGMENT = /^\.+$/;

/** Reads `<collection>/<id>`, and makes sure that the reply is that object. */
export async function getObject(
  client: ApiClient,
  collection: string,
  id: string | undefined,
  rest: Pick<ApiCall, 'headers' | 'signal'>,
): Promise<unknown> {
  if (id === undefined || DOT_SEGMENT.test(id)) throw new NonRetryableError("The event's object has no id to refetch.");
  const call = { ...rest, path: `${collection}/${encodeURIComponent(id)}` };
  const object = await client.call(call);
  if (textAt(object, 'id') !== id) throw client.wrongShape(call, 'is not the object that was asked for');
  return object;
}

export function cannotRefetch(sender: string, kind: string | undefined): NonRetryableError {
  return new NonRetryableError(`refetch() cannot read objects of the kind "${printable(kind ?? '')}" from ${sender}.`);
}
