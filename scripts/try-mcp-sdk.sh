#!/bin/sh
# Has the official TypeScript MCP SDK list and call every tool. Needs Node 20 or later, and npm.
# Not part of CI: the first run downloads the SDK, into $RSS_INGEST_TOOLS or the user's cache.
set -eu
# shellcheck source-path=SCRIPTDIR source=interop/setup.sh
. "$(dirname "$0")/interop/setup.sh"

need node npm
npm install --prefix "$tools" --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel error \
	@modelcontextprotocol/sdk@1.32.3
run_check node "$tools/mcp-sdk.mjs"
