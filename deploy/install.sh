#!/bin/sh
# Keeps this clone's site running, behind Caddy, on Debian or Ubuntu. `make live` runs it as root.
# With --check, it stops at whatever would go wrong, and changes nothing.
set -eu
cd "$(dirname "$0")/.."
umask 022
APT_TRIES=60
UNITS=/etc/systemd/system
SITES_OWN='arcade\.sqlite3.*|(secret|seed)\.key|backups|may-begin|SHA256SUMS|\.unfinished.*|lost\+found'

stop() {
  echo "$1" >&2
  exit 1
}

evaluate() {
  .venv/bin/python -B -c "import httpx, sys
from arcade.base import environment as env
try:
    env.load_env_file()
    print($1)
except Exception as error:
    sys.exit(error)"
}

fill_in() {
  sed "s|@FOLDER@|$PWD|g; s|@DATA@|$data|g; s|@PYTHON@|$python|g; s|{\$ARCADE_ORIGIN}|$origin|" "$1"
}

is_taken() {
  .venv/bin/python -c "import socket; socket.create_connection(('127.0.0.1', $1), 2)" 2>/dev/null
}

# A new server's own updater holds apt's locks for some minutes.
apt_get() {
  for try in $(seq $APT_TRIES); do
    said=$(LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get -qq --yes "$@" 2>&1) && return
    case $said in *"Could not get lock"*) ;; *) break ;; esac
    [ "$try" != 1 ] || echo "Waiting for another program to finish with apt."
    sleep 10
  done
  echo "$said" | tail -n 5 >&2
  stop "Caddy could not be installed. Mend what apt reports above, and run \`make live\` again."
}

[ -d /run/systemd/system ] && command -v apt-get >/dev/null ||
  stop "\`make live\` needs Debian or Ubuntu, with systemd. For other ways, see docs/hosting.md."
data=$(evaluate 'env.data_folder()')
python=$(evaluate 'sys.base_prefix')
case $PWD$data in *[\|\&\\\"\'%\$:]*)
  stop "The paths of this folder and of the data folder may hold none of | & \\ \" ' % \$ :" ;;
esac
# The site's user is about to be given all that is in it.
if [ -d "$data" ] && [ "$data" != "$PWD/.data" ] && [ "$(stat -c %U "$data")" != tile-arcade ]; then
  other=$(ls -A "$data" | grep -Evxm 1 "$SITES_OWN") &&
    stop "$data holds more than the site's data, such as $other. Set ARCADE_DATA_DIR to a folder of its own."
fi
in_use=$(sed -n 's/^Environment="ARCADE_DATA_DIR=\([^"]*\)".*/\1/p' $UNITS/tile-arcade.service 2>/dev/null) || true
if [ -e "$in_use/arcade.sqlite3" ] && [ ! -e "$data/arcade.sqlite3" ]; then
  stop "The site's data is in $in_use, but .env here would have it use $data. Correct ARCADE_DATA_DIR, or move that folder first."
fi
[ "${1-}" != --check ] || exit 0

origin=$(evaluate 'env.origin("ARCADE_ORIGIN", "")')
has_own_proxy=
if ! systemctl --quiet is-active caddy && { is_taken 80 || is_taken 443; }; then
  has_own_proxy=yes
elif ! command -v caddy >/dev/null; then
  echo "Installing Caddy, which gives the site HTTPS."
  apt_get update
  apt_get install caddy
fi

id tile-arcade >/dev/null 2>&1 ||
  useradd --system --user-group --home-dir /nonexistent --shell /usr/sbin/nologin tile-arcade
chmod o+rx . # The site reads its code from here, whatever the host's umask.
chmod -R o+rX .venv arcade blocks duels leaderboards static templates
fill_in deploy/tile-arcade >/usr/local/bin/tile-arcade
chmod +x /usr/local/bin/tile-arcade
for unit in tile-arcade.service tile-arcade-files.service; do
  fill_in deploy/$unit >$UNITS/$unit
done
systemctl daemon-reload
systemctl --quiet enable tile-arcade
systemctl stop tile-arcade
! is_taken 8787 ||
  stop "Another program has port 8787, as \`make run\` would. Stop it, and run \`make live\` again."
systemctl start tile-arcade

if [ "$has_own_proxy" ]; then
  evaluate "httpx.get('$origin')" >/dev/null 2>&1 ||
    stop "Another web server has port 80 or 443, so Caddy is left out. Either remove that server, or have it pass $origin to 127.0.0.1:8787 as docs/hosting.md shows. Then run this again."
else
  # Beside whatever else this Caddy serves.
  fill_in deploy/Caddyfile >/etc/caddy/tile-arcade.caddy
  grep -qx 'import tile-arcade.caddy' /etc/caddy/Caddyfile ||
    printf '\nimport tile-arcade.caddy\n' >>/etc/caddy/Caddyfile
  systemctl --quiet enable caddy
  systemctl reload-or-restart caddy ||
    stop "Caddy did not take the site's address. \`${SUDO_USER:+sudo }journalctl -eu caddy\` says why."
fi
