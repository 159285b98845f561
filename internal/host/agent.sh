#!/bin/sh
# Runs rss-ingest. This copy is the agent's, and is confined. The owner's command is bin/rss-ingest.
# It starts no other program and reads no other file, so that no variable can choose one.
skill=@SKILL_DIR@

# Go reads these before our code runs. With them it prints requests, or saves its memory, secrets included.
unset GODEBUG GOTRACEBACK

# Go would open /dev/null in place of a closed stdout, and the items would count as printed.
if ! { true 3>&1; } 2>/dev/null; then
	echo "error: standard output is closed" >&2
	exit 1
fi
if [ ! -x "$skill/bin/rss-ingest" ]; then
	echo "error: $skill/bin/rss-ingest is missing; the owner must run install again" >&2
	exit 1
fi
export RSS_INGEST_COMMAND="$skill/fetch.sh"
exec "$skill/bin/rss-ingest" --as-agent "$@"
