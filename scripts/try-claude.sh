#!/bin/sh
# Has the real Claude Code run a whole heartbeat for a scripted model, by the steps that install prints.
# Needs Linux with user namespaces, iproute2, and Node 24 or else micromamba to fetch it.
# Not part of CI: the first run downloads Claude Code, into $RSS_INGEST_TOOLS or the user's cache.
set -eu
# shellcheck source-path=SCRIPTDIR source=interop/setup.sh
. "$(dirname "$0")/interop/setup.sh"

need_node_24
get_package @anthropic-ai/claude-code@2.1.358
# This puts the program for this platform, which npm has just downloaded, in its place.
node "$tools/node_modules/@anthropic-ai/claude-code/install.cjs"
run_check claude.mjs
