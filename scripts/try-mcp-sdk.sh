#!/bin/sh
# Has the official TypeScript MCP SDK list and call every tool.
# Needs Linux with user namespaces, iproute2, and Node 20 or later with npm.
# Not part of CI: the first run downloads the SDK, into $RSS_INGEST_TOOLS or the user's cache.
set -eu
# shellcheck source-path=SCRIPTDIR source=interop/setup.sh
. "$(dirname "$0")/interop/setup.sh"

need node npm
get_package @modelcontextprotocol/sdk@1.32.3
run_check mcp-sdk.mjs
