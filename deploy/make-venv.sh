#!/bin/sh
# For `make`. Checks the tools before anything is installed, and makes .venv unless it is sound.
# The argument is the Python that was asked for, if any.
set -eu

stop() {
  echo "Tile Arcade needs $1." >&2
  exit 1
}

version_of() {
  "$1" -c 'import sys; assert sys.version_info >= (3, 11); print(sys.version)' 2>/dev/null
}

command -v node >/dev/null && command -v npm >/dev/null ||
  stop "Node.js and npm: on Debian or Ubuntu, run \`sudo apt install nodejs npm\`"
node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' ||
  stop "Node.js 18 or newer, as in Debian 12 or Ubuntu 24.04, but this is $(node --version)"

# A .venv breaks if the clone is moved, and loses its libraries if the system gets another Python.
if has=$(version_of .venv/bin/python) && grep -qsF "$(pwd -P)/.venv/" .venv/bin/pip &&
  .venv/bin/python -c 'import pip' 2>/dev/null; then
  if [ -z "$1" ] || [ "$has" = "$(version_of "$1")" ]; then exit 0; fi
fi

python=${1:-python3}
command -v "$python" >/dev/null ||
  stop "Python, but there is no $python: on Debian or Ubuntu, run \`sudo apt install python3-venv\`"
version_of "$python" >/dev/null ||
  stop "Python 3.11 or newer, but $python is $("$python" --version 2>&1): use Debian 12 or newer, or add PYTHON=python3.12 to this command"
"$python" -c 'import ensurepip' 2>/dev/null ||
  stop "Python's venv module: on Debian or Ubuntu, run \`sudo apt install $(basename "$python")-venv\`"
"$python" -m venv --clear .venv
echo "Installing Tile Arcade's libraries, which takes a minute or two."
