name: tile-arcade

x-arcade: &arcade
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    ARCADE_DATA_DIR: /data
    ARCADE_ORIGIN: ${ARCADE_ORIGIN:-http://127.0.0.1:8787}
    ARCADE_PUBLISHED_AT: ${ARCADE_LISTEN:-127.0.0.1:8787} # Guests get Jev only on loopback.
    DATABASE_URL: postgresql://arcade@postgres/arcade
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
  volumes:
    - keys:/data # And the nightly backups.

x-background: &background
  <<: *arcade
  depends_on:
    web: { condition: service_healthy } # It has migrated the database.
  healthcheck:
    test: ["CMD-SHELL", "find /tmp/alive -mmin -1 | grep -q alive"]
    interval: 20s
    start_period: 60s

services:
  web:
    <<: *arcade
    command: tile-arcade serve --host 0.0.0.0
    ports:
      - ${ARCADE_LISTEN:-127.0.0.1:8787}:8787
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8787/healthz')"]
      interval: 10s
      start_period: 120s

  worker:
    <<: *background
    command: tile-arcade worker --alive-file /tmp/alive

  beat:
    <<: *background
    command: tile-arcade worker beat --alive-file /tmp/alive

  caddy:
    profiles: [https] # `setup` turns this on.
    image: caddy:2
    restart: unless-stopped
    environment:
      ARCADE_ORIGIN: ${ARCADE_ORIGIN:-}
      ARCADE_UPSTREAM: ${ARCADE_LISTEN:-127.0.0.1:8787}
    # Through a published port, Docker would give all IPv6 visitors one address, and so one limit.
    network_mode: host
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  setup:
    profiles: [setup] # `docker compose run --rm setup` writes .env.
    build: .
    user: root
    working_dir: /site
    volumes:
      - ./.env:/site/.env
      - keys:/data # Where it allows a new site to begin.
    entrypoint: tile-arcade setup --settings-only

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: arcade
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "arcade"]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""] # It holds nothing that the database cannot replace.
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  certificates:
  database:
  keys:
