#!/bin/sh
# Keeps this clone's site running, behind Caddy, on Debian or Ubuntu. `make live` runs it as root.
set -eu
cd "$(dirname "$0")/.."
origin=$(.venv/bin/python -B -c 'from arcade.base import environment as env
env.load_env_file()
print(env.origin("ARCADE_ORIGIN", ""))')

command -v caddy >/dev/null || { apt-get update -qq && apt-get install -y -qq caddy; }
sed "s|@USER@|$(stat -c %U .env)|; s|@FOLDER@|$PWD|" deploy/tile-arcade.service \
  >/etc/systemd/system/tile-arcade.service
# Beside whatever else this Caddy serves.
sed "s|{\$ARCADE_ORIGIN}|$origin|" deploy/Caddyfile >/etc/caddy/tile-arcade.caddy
grep -qx 'import tile-arcade.caddy' /etc/caddy/Caddyfile ||
  printf '\nimport tile-arcade.caddy\n' >>/etc/caddy/Caddyfile

systemctl daemon-reload
systemctl enable tile-arcade caddy
systemctl restart tile-arcade
systemctl reload-or-restart caddy
