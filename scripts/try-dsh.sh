#!/bin/sh
# Has the real dsh load the bundle, run a whole heartbeat for a scripted model, and receive the digest notice.
# Needs Linux with user namespaces, iproute2, and Node 24 or else micromamba to fetch it.
# Not part of CI: the first run downloads dsh, into $RSS_INGEST_TOOLS or the user's cache.
set -eu
# shellcheck source-path=SCRIPTDIR source=interop/setup.sh
. "$(dirname "$0")/interop/setup.sh"

need_node_24
get_package pnpm@10
if [ ! -x "$tools/dsh/node_modules/.bin/dsh" ]; then
	mkdir -p "$tools/dsh"
	cp "$root/scripts/interop/dsh-package.json" "$tools/dsh/package.json"
	"$tools/node_modules/.bin/pnpm" install --dir "$tools/dsh" \
		--config.node-linker=hoisted --ignore-scripts --loglevel error
fi
run_check dsh.mjs
