# docker compose up                               the server on the CPU, at 127.0.0.1:8000
# docker compose up docnmt-gpu                    the server on a GPU, at 127.0.0.1:8001
# docker compose --profile postgres up            with its jobs in PostgreSQL; set POSTGRES_PASSWORD
# docker compose run --rm train quickstart --set output=/runs/first
#
# Settings go in a file .env beside this one; see docs/deployment.md.
name: docnmt

x-cpu: &cpu
  build: {context: ., target: cpu}

x-cuda: &cuda
  build: {context: ., target: cuda}
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

x-confined: &confined
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-log: &log
  logging:
    driver: local  # which rotates

x-server: &server
  <<: [*confined, *log]
  restart: unless-stopped
  stop_grace_period: 70s  # longer than DOCNMT_DRAIN_SECONDS
  env_file: [{path: .env, required: false}]
  environment:
    DOCNMT_HOST: 0.0.0.0
    DOCNMT_PORT: 8000
    DOCNMT_DATABASE_URL: ${DOCNMT_DATABASE_URL:-${POSTGRES_PASSWORD:+postgresql://docnmt@postgres/docnmt}}
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
  volumes: ["models:/models", "data:/data", "runs:/runs:ro", "./keys:/keys:ro"]  # a folder, so that edits reach the server
  depends_on:
    postgres: {condition: service_healthy, required: false}

x-trainer: &trainer
  <<: *confined
  entrypoint: [docnmt, train]
  command: [quickstart, --set, output=/runs/quickstart, --resume]
  healthcheck: {disable: true}
  volumes: ["models:/models", "runs:/runs", "${CORPORA:-./corpora}:/corpora:ro"]

services:  # a server without keys answers to these names only because app/http/other_sites.py lists them
  docnmt:
    <<: [*cpu, *server]
    ports: ["${DOCNMT_HOST:-127.0.0.1}:${DOCNMT_PORT:-8000}:8000"]

  docnmt-gpu:
    <<: [*cuda, *server]
    profiles: [gpu]
    command: [serve, --device, cuda]  # so that a missing GPU is an error, and not a slow server
    ports: ["${DOCNMT_HOST:-127.0.0.1}:${GPU_PORT:-8001}:8000"]

  train:
    <<: [*cpu, *trainer]
    profiles: [train]

  train-gpu:
    <<: [*cuda, *trainer]
    profiles: [train-gpu]
    shm_size: 2gb

  postgres:
    <<: *log
    image: postgres:17
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: docnmt
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, docnmt]
      interval: 5s
      retries: 12

volumes:
  models:
  data:
  runs:
  postgres:
