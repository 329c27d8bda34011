# A team's installation. docs/deployment.md says how to start it and put it behind HTTPS.
name: goldfinch

x-goldfinch: &goldfinch
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://goldfinch:${POSTGRES_PASSWORD:?set it in .env}@postgres/goldfinch
    BROKER_URL: redis://redis:6379/0
    GOLDFINCH_URL: ${GOLDFINCH_URL:-http://localhost:8000}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *goldfinch
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m

  general:
    <<: *goldfinch
    command: [worker, --queue, general]

  learning:
    <<: *goldfinch
    command: [worker, --queue, learning]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: goldfinch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume answers on its socket and then stops.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=goldfinch]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # Messages only name jobs and are sent again, so Redis need not keep them.
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
