#!/bin/sh
# Builds a ready skill for each platform, as dist/rss-ingest-VERSION-OS-ARCH.tar.gz, and dist/SHA256SUMS.
#
# usage: [VERSION=1.2.3] [DIST=folder] scripts/release.sh [OS/ARCH...]
set -eu

root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
version=${VERSION:-$(git -C "$root" describe --tags --always --dirty 2>/dev/null || echo dev)}
version=${version#v}

usage() {
	echo "error: $1" >&2
	exit 2
}

case $version in
'' | *[!A-Za-z0-9.+_-]*) usage "the version \"$version\" may hold only letters, digits and . + _ -" ;;
esac
for platform; do
	go tool dist list | grep -qxF -- "$platform" || usage "\"$platform\" is not a platform such as linux/amd64"
done

dist=${DIST:-$root/dist}
mkdir -p "$dist"
dist=$(CDPATH='' cd "$dist" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' INT TERM

# Unpacked by root, an archive would otherwise hand the files to the builder's user id.
pack() {
	if tar --version | grep -q GNU; then
		tar --owner=0 --group=0 --numeric-owner "$@"
	else
		COPYFILE_DISABLE=1 tar --uid 0 --gid 0 --numeric-owner "$@"
	fi
}

checksum() {
	if command -v sha256sum >/dev/null 2>&1; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

skill=$stage/rss-ingest
mkdir -p "$skill/bin"
cp "$root/SKILL.md" "$root/SCHEDULE.md" "$root/fetch.sh" "$skill"
for platform; do
	archive=$dist/rss-ingest-$version-${platform%/*}-${platform#*/}.tar.gz
	CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} \
		go build -C "$root" -trimpath -ldflags "-s -w -X main.version=$version" -o "$skill/bin/rss-ingest" ./cmd/fetch
	chmod -R u=rwX,go=rX "$skill"
	pack -czf "$archive" -C "$stage" rss-ingest
	echo "$archive"
done

cd "$dist"
checksum "rss-ingest-$version"-*.tar.gz >SHA256SUMS
