# Two replicas on one PostgreSQL. There is no TLS, so the ports are for this machine only: put a proxy in front.
x-desk: &desk
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DESK_DATABASE: postgresql://desk:${POSTGRES_PASSWORD:?Set it in .env}@database/desk
    DESK_PUBLIC_URL: ${DESK_PUBLIC_URL:-http://127.0.0.1:8000}
  depends_on:
    database:
      condition: service_healthy

services:
  desk-a:
    <<: *desk
    ports: ["127.0.0.1:8000:8000"]
  desk-b:
    <<: *desk
    ports: ["127.0.0.1:8001:8000"]
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: desk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=desk"]
      interval: 2s
      retries: 30

volumes:
  database:
