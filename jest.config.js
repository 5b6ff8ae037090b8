// With `isolatedModules` in tsconfig.json, ts-jest checks no types.
const transpile = [
  'ts-jest',
  {
    useESM: true,
    tsconfig: { module: 'esnext', moduleResolution: 'bundler', rootDir: '.', allowJs: true, esModuleInterop: true },
  },
];

// CommonJS packages `require` these ES modules. Jest can do that only from Node 24.9, so they are transpiled.
const REQUIRED_ESM = '(path-to-regexp|cookie|uuid)';

// Nest 12 is ESM only, so jest runs in ESM mode. That needs `node --experimental-vm-modules`, as in `npm test`.
export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.spec.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  // Imports name the compiled file.
  moduleNameMapper: {
    '^(\\.{1,2}/.*)\\.js$': '$1',
    '^\\./xml-parser\\.cjs$': ['./xml-parser.cts', './xml-parser.cjs'],
  },
  transform: { '\\.c?ts$': transpile, [`/node_modules/${REQUIRED_ESM}/.*\\.js$`]: transpile },
  transformIgnorePatterns: [`^(?!.*/node_modules/${REQUIRED_ESM}/).*/node_modules/`],
  injectGlobals: false,
  globalSetup: '<rootDir>/test/support/require-suites.js',
  globalTeardown: '<rootDir>/test/support/announce-suites.js',
  setupFilesAfterEnv: ['<rootDir>/test/support/cleanup.ts'],
  testEnvironment: '<rootDir>/test/support/watched-environment.js',
  testEnvironmentOptions: { fileLimitMs: 8 * 60_000 },
  testTimeout: 60_000,
  maxWorkers: 2,
  // In ESM mode a worker keeps the modules of every file, about 50 MB each, and would near the limit of its heap.
  workerIdleMemoryLimit: '1GB',
};
