#!/bin/sh
# Makes english.txt.gz from the SCOWL word lists, as Debian's wamerican and wbritish install them.
# It keeps their words in plain letters, but not the ordinary ones that the news mostly uses as names.
set -eu
export LC_ALL=C
names='adobe|amazon|android|apache|apple|china|chrome|congress|delta|ford|google|japan|java|meta|musk|oracle'
names="$names|pence|pentagon|python|safari|senate|trump|turkey|twitter|yahoo"
cat "${1:-/usr/share/dict}/american-english" "${1:-/usr/share/dict}/british-english" |
	grep -xE '[A-Za-z][a-z]+' | grep -vxE "$names" | sort -u | gzip -9n >"$(dirname "$0")/english.txt.gz"
