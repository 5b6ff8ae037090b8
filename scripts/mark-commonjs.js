import { writeFileSync } from 'node:fs';

// The package is ESM, so its second build needs to say that it is not.
writeFileSync(new URL('../lib/cjs/package.json', import.meta.url), '{ "type": "commonjs" }\n');
