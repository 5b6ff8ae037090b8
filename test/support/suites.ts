/** Suites that need something beyond Node, each with the variable that turns it on. */
export const OPTIONAL_SUITES = {
  postgres: { variable: 'TEST_POSTGRES_URL', example: 'postgres://postgres@127.0.0.1:5432/postgres' },
  mysql: { variable: 'TEST_MYSQL_URL', example: 'mysql://root@127.0.0.1:3306/mysql' },
  redis: { variable: 'TEST_REDIS_SERVER', example: 'redis-server' },
  browser: { variable: 'TEST_CHROMIUM', example: '"$(command -v chromium)"' },
  vectors: { variable: 'TEST_VECTORS', example: 'path/to/vectors.json' },
  vendors: { variable: 'TEST_VENDOR_SDKS', example: '1, after npm ci --prefix test/vendors' },
};

export const setting = (suite: keyof typeof OPTIONAL_SUITES) =>
  process.env[OPTIONAL_SUITES[suite].variable] || undefined;
