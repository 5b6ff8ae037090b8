import { chunksOf } from '../../core/lists.js';
import { type Search, searchEvents } from '../../inbox/admin/index.js';
import type { Database } from '../../inbox/inbox.js';

const PAGE = 100;
/** Under some plans a search reads every match that is left, whatever its limit. So each asks for more than the last. */
const GROWTH = 4;
const MAX_FOUND = 25_600;

/**
 * Pages of the refs that match, oldest first. Events that arrive meanwhile are left out, so it always ends. A ref
 * may have stopped matching by the time of its page.
 */
export async function* walkEvents(
  db: Database,
  terms: Pick<Search, 'filter' | 'runs' | 'within'>,
): AsyncGenerator<string[]> {
  const [last] = await searchEvents(db, { ...terms, order: 'newest', limit: 1 });
  let after = '';
  for (let limit = PAGE; last !== undefined && after < last; limit = Math.min(limit * GROWTH, MAX_FOUND)) {
    const found = await searchEvents(db, { ...terms, order: 'oldest', after, limit });
    const refs = found.filter((ref) => ref <= last);
    if (refs.length === 0) return;
    yield* chunksOf(PAGE, refs);
    after = refs.at(-1) as string;
  }
}
