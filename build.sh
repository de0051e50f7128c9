#!/usr/bin/env bash
# The one entry point. It needs Go and Node, and installs the rest.
#
#   ./build.sh          write dist/
#   ./build.sh serve    build, and serve the site on loopback (PORT, default 8080)
#   ./build.sh test     build, and run every test
#   ./build.sh bench    build, and measure speed and size
set -euo pipefail
cd "$(dirname "$0")"

npm_install() {
  if ! cmp -s "$1/package-lock.json" "$1/node_modules/.installed"; then
    npm ci --prefix "$1" --no-audit --no-fund --ignore-scripts
    cp "$1/package-lock.json" "$1/node_modules/.installed"
  fi
}

build() {
  npm_install .
  mkdir -p .tools dist
  go build -trimpath -o dist/planscope ./cmd/planscope
  go build -o .tools/build ./site/build
  .tools/build
}

# need PACKAGE COMMAND...: installs Debian's PACKAGE unless one of the commands is there.
need() {
  local package=$1 sudo=
  shift
  for command in "$@"; do command -v "$command" >/dev/null && return; done
  command -v apt-get >/dev/null || { echo "Please install $package." >&2; return 1; }
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq && DEBIAN_FRONTEND=noninteractive $sudo apt-get install -y -qq "$package" fonts-liberation
}

need_chromium() {
  need chromium "${CHROMIUM:-chromium}" chromium-browser google-chrome || npx playwright install chromium
}

case "${1:-}" in
"") build ;;
serve)
  build
  exec .tools/build serve
  ;;
test)
  build
  need postgresql "${POSTGRES_BIN:-}/initdb" /usr/lib/postgresql/*/bin/initdb initdb
  go test ./...
  need_chromium
  need firefox-esr "${FIREFOX:-firefox-esr}" firefox
  need mkdocs mkdocs
  npx playwright test -c site "${@:2}"
  ;;
bench)
  build
  need_chromium
  npm_install site/bench
  node site/bench/bench.mjs "${@:2}"
  ;;
*)
  sed -n '2,7s/^# \{0,1\}//p' "$0" >&2
  exit 2
  ;;
esac
