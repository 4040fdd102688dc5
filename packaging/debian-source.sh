#!/usr/bin/env bash
# Downloads a Debian source package into a folder, from the machine's own Debian mirror.
# Needs no root and leaves apt's settings alone. Usage: debian-source.sh PACKAGE SUITE FOLDER
set -euo pipefail
package=$1 suite=$2 folder=$3

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/sources" "$work/lists/partial"

mirror=$(cat /etc/apt/sources.list /etc/apt/sources.list.d/* 2>/dev/null | grep -v '^#' |
    grep -oE -m1 'https?://[^ ]+/debian/?( |$)' || true)
[ -n "$mirror" ] || { echo "This machine has no Debian mirror." >&2; exit 1; }
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
    >"$work/sources/source.list"

options=(-qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
apt-get "${options[@]}" update
cd "$folder"
apt-get "${options[@]}" source --download-only "$package"
