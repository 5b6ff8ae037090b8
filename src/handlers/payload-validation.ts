import type { ValidationError } from 'class-validator';
import { NonRetryableError, WebhooksConfigError } from '../core/errors.js';

const MAX_LISTED = 20;

/** Gives the payload as an instance of the class, unknown fields included. */
export type PayloadValidator = (payload: unknown) => Promise<object>;

export async function loadValidator(dto: new () => object, path: string): Promise<PayloadValidator> {
  const [{ validate }, { plainToInstance }] = await Promise.all([
    import('class-validator'),
    import('class-transformer'),
  ]).catch(() => {
    throw new WebhooksConfigError(path, 'needs two packages', 'Run: npm install class-validator class-transformer');
  });
  const invalid = (problems: readonly string[]): Error => {
    const more = problems.length > MAX_LISTED ? `; and ${problems.length - MAX_LISTED} more` : '';
    return new NonRetryableError(
      `The payload does not fit ${dto.name}: ${problems.slice(0, MAX_LISTED).join('; ')}${more}`,
    );
  };
  return async (payload) => {
    if (typeof payload !== 'object' || payload === null || Array.isArray(payload))
      throw invalid(['it is not an object']);
    const instance = plainToInstance(dto, payload);
    const errors = await validate(instance, { forbidUnknownValues: false });
    if (errors.length > 0) throw invalid(errors.flatMap((error) => problemsOf(error, '')));
    return instance;
  };
}

function problemsOf({ property, constraints = {}, children = [] }: ValidationError, parent: string): string[] {
  const path = parent ? `${parent}.${property}` : property;
  const own = Object.values(constraints).map((problem) => `${path} (${problem})`);
  return [...own, ...children.flatMap((child) => problemsOf(child, path))];
}
