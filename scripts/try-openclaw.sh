#!/bin/sh
# Has the real OpenClaw run a whole heartbeat for a scripted model, by the steps that install prints.
# Needs Linux with user namespaces, iproute2, and Node 24 or else micromamba to fetch it.
# Not part of CI: the first run downloads OpenClaw, into $RSS_INGEST_TOOLS or the user's cache.
set -eu
# shellcheck source-path=SCRIPTDIR source=interop/setup.sh
. "$(dirname "$0")/interop/setup.sh"

need_node_24
get_package openclaw@2026.9.6
run_check openclaw.mjs
