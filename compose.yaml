# CI does not run this file. docs/deployment.md says how to.
services:
  atodds:
    build: .
    environment:
      ATODDS_DB: postgres://atodds:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/atodds
      ATODDS_PUBLIC_URL: ${ATODDS_PUBLIC_URL:-http://localhost:7477}
    ports: ["127.0.0.1:7477:7477"]
    volumes: ["models:/data"]
    depends_on:
      postgres: { condition: service_healthy }
    restart: unless-stopped
    stop_grace_period: 35s
  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: atodds
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "atodds"]
      interval: 2s
      retries: 30
    restart: unless-stopped
volumes:
  models:
  database:
