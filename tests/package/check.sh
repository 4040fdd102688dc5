#!/usr/bin/env bash
# Unpacks an archive, a .deb or the single file, and uses it with an empty environment, no network and only the system's own
# folders in reach. Needs bwrap, Xvfb, xdotool, weston, desktop-file-validate and appstreamcli, and
# the pretrained weights in the usual cache.
# Usage: check.sh PACKAGE IMAGES [COMMAND...]. PUPIL_BOXES and PUPIL_MASKS may name folders for a detector and a segmenter.
# A command is run there in place of the checks.
set -euo pipefail
package=$(realpath "${1:?Name the package}") images=$(realpath "${2:?Name a folder of images}")
shift 2

work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT
mkdir -p "$work/my apps" "$work/home" "$work/run"
case $package in
*.deb) dpkg-deb --extract "$package" "$work/my apps" ;;
*.run) XDG_DATA_HOME=$work/data env "$package" --cli --version && mv "$work"/data/pupil/* "$work/my apps" ;;
*) tar -xf "$package" -C "$work/my apps" ;;
esac
cp -rL "$images" "$work/home/my images"
prefix=$(echo "$work/my apps"/*)
weights=${HF_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/huggingface}

isolated() {
    local system=() folder
    for folder in /usr /etc /bin /lib /lib64 /sys /tmp/.X11-unix; do
        system+=(--ro-bind-try "$folder" "$folder")
    done
    bwrap --die-with-parent --unshare-net --tmpfs /tmp "${system[@]}" --tmpfs /usr/local --dev /dev --proc /proc \
        --bind "$work" "$work" --ro-bind "$weights" "$work/home/.cache/huggingface" --chdir "$work/home" \
        env -i HOME="$work/home" PATH="$prefix/bin" "$@"
}

wait_until() {
    for _ in $(seq 120); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.5
    done
    echo "Failed: $*" >&2
    return 1
}

if [ $# -gt 0 ]; then
    isolated "$@"
    exit
fi

echo "== Desktop files"
desktop-file-validate "$prefix"/share/applications/*.desktop
appstreamcli validate --no-net "$prefix"/share/metainfo/*.xml
test -s "$prefix/share/doc/pupil/licences/SOURCES.txt"
if find "$prefix" -iname '*mkl*.so*' | grep .; then exit 1; fi

echo "== Training, with two workers too, exporting and predicting"
isolated pupil-cli train "my images" --preset quick --out quick | tail -n 3
isolated pupil-cli train "my images" --weights none --size 32 --epochs 1 --workers 2 --out shared | tail -n 1
isolated pupil-cli export quick/model.safetensors --onnx model.onnx >/dev/null
isolated pupil-cli predict quick/model.safetensors "$(find "$work/home/my images" -type f -iname '*.jpg' -print -quit)"

for task in detect:"${PUPIL_BOXES:-}" segment:"${PUPIL_MASKS:-}"; do
    if [ -n "${task#*:}" ]; then
        echo "== Training to ${task%%:*}"
        cp -rL "${task#*:}" "$work/home/to ${task%%:*}"
        isolated pupil-cli train "to ${task%%:*}" --task "${task%%:*}" --preset quick --out "${task%%:*}" | tail -n 3
    fi
done

echo "== The window on X11"
Xvfb -displayfd 3 -nolisten tcp 3>"$work/display" 2>/dev/null &
wait_until test -s "$work/display"
display=:$(cat "$work/display")
isolated DISPLAY="$display" pupil "my images" 2>"$work/x11.log" &
DISPLAY=$display wait_until xdotool search --onlyvisible --name 'my images'
kill $!
if grep -i error "$work/x11.log"; then exit 1; fi

echo "== The window on Wayland"
XDG_RUNTIME_DIR=$work/run weston --backend=headless-backend.so --socket=wayland-0 --log=/dev/null &
wait_until test -S "$work/run/wayland-0"
isolated XDG_RUNTIME_DIR="$work/run" WAYLAND_DISPLAY=wayland-0 WAYLAND_DEBUG=client pupil "my images" \
    2>"$work/wayland.log" &
wait_until grep -q 'set_title("my images' "$work/wayland.log"
wait_until grep -q 'wl_surface.*attach(wl_buffer' "$work/wayland.log"
kill $!
echo "The package works."
