#!/bin/sh
# Has the real dsh load the bundle, call rss_fetch through a mock model, and receive the digest notice.
# Needs Linux with user namespaces, iproute2, and Node 24 or else micromamba to fetch it.
# Not part of CI: the first run downloads dsh, into $RSS_INGEST_TOOLS or the user's cache.
set -eu
# shellcheck source-path=SCRIPTDIR source=interop/setup.sh
. "$(dirname "$0")/interop/setup.sh"

PATH=$tools/node/bin:$tools/pnpm/node_modules/.bin:$tools/dsh/node_modules/.bin:$PATH:/usr/sbin:/sbin
need unshare ip
if ! node --version 2>/dev/null | grep -q '^v24\.'; then
	need micromamba
	micromamba create --yes --quiet --prefix "$tools/node" --override-channels --channel conda-forge nodejs=24
	hash -r
fi

if [ ! -x "$tools/dsh/node_modules/.bin/dsh" ]; then
	npm install --prefix "$tools/pnpm" --ignore-scripts --no-audit --no-fund --loglevel error pnpm@10
	mkdir -p "$tools/dsh"
	cp "$root/scripts/interop/dsh-package.json" "$tools/dsh/package.json"
	pnpm install --dir "$tools/dsh" --config.node-linker=hoisted --ignore-scripts --loglevel error
fi

# With only loopback in its network, dsh can reach neither a real model nor its telemetry service.
run_check unshare --net --map-root-user sh -c 'ip link set lo up && exec "$@"' sh node "$tools/dsh.mjs"
