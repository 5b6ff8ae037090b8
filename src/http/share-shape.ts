import type { IncomingMessage, ServerResponse } from 'node:http';

/**
 * Express swaps the prototype of each request and response, after which V8 makes new shapes for each, and no inline
 * cache ever hits. An object that has had a property deleted is a dictionary, and those share one shape.
 */
export function shareShapes(request: IncomingMessage, response: ServerResponse): void {
  reinsert(request, 'method');
  reinsert(response, 'sendDate');
}

function reinsert<Owner>(owner: Owner, key: keyof Owner): void {
  const value = owner[key];
  delete owner[key];
  owner[key] = value;
}
