const [FIRST, SECOND] = [Symbol('first'), Symbol('second')];

/**
 * Express swaps the prototype of each request and response, after which V8 gives each a shape of its own, and no inline
 * cache ever hits. Deleting a property that is not the last turns the object into a dictionary, and those share a shape.
 */
export function shareShape(object: object): void {
  const properties = object as Record<symbol, unknown>;
  properties[FIRST] = properties[SECOND] = undefined;
  delete properties[SECOND];
  delete properties[FIRST];
}
