# PostgreSQL and Redis as scaled.env expects them.
services:
  postgres:
    image: postgres:17
    environment: { POSTGRES_USER: shop, POSTGRES_PASSWORD: shop, POSTGRES_DB: shop }
    ports: ['127.0.0.1:5432:5432']
    healthcheck:
      test: ['CMD', 'pg_isready', '--host', '127.0.0.1', '--username', 'shop']
      interval: 1s
      retries: 30
  redis:
    image: redis:7
    ports: ['127.0.0.1:6379:6379']
