#!/bin/sh
# Has the real Codex run a whole heartbeat for a scripted model, by the steps that install prints.
# Needs Linux with user namespaces, iproute2, and Node 24 or else micromamba to fetch it.
# Not part of CI: the first run downloads Codex, into $RSS_INGEST_TOOLS or the user's cache.
set -eu
# shellcheck source-path=SCRIPTDIR source=interop/setup.sh
. "$(dirname "$0")/interop/setup.sh"

need_node_24
get_package @openai/codex@0.177.4
run_check codex.mjs
