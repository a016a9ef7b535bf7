FROM node:22-bookworm-slim AS wheel
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip ca-certificates
WORKDIR /source
COPY . .
RUN python3 -m pip wheel --no-deps --wheel-dir /wheel .

FROM python:3.11-slim-bookworm
COPY constraints.txt /tmp/
COPY --from=wheel /wheel /tmp/wheel
# The client is for backups, and is of the same version as Compose's PostgreSQL.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir --constraint /tmp/constraints.txt /tmp/wheel/*.whl \
    && useradd --create-home --uid 1000 arcade \
    && install -d -o arcade -m 700 /data
USER arcade
WORKDIR /home/arcade
ENV ARCADE_DATA_DIR=/data NUMBA_CACHE_DIR=/home/arcade/numba PYTHONUNBUFFERED=1
# Compiles the engine now, so that no container has to as it starts.
RUN python -c "from duels.game.minds import engine; engine.warm_up()"
VOLUME /data
EXPOSE 8787
CMD ["tile-arcade", "serve", "--host", "0.0.0.0"]
