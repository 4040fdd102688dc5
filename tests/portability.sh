#!/usr/bin/env bash
# What can be checked of the other platforms on Linux x86-64. ./dev portability runs it.
# Usage: portability.sh BUILD_FOLDER CHECK...
set -euo pipefail
root=$(realpath "$(dirname "$0")/..") build=$1
shift
work=$build/portability env=$PUPIL_ENVIRONMENT
mkdir -p "$work"
cd "$work"
warnings=(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
kernels=("$root"/core/nn/kernels/{attention,attention_gradient,depthwise,int8,norm,peak,product,winograd}.cpp)

run_lines() {
    tr '\n' '\0' | xargs -0 -P "$PUPIL_JOBS" -n 1 bash -c
}

# The NEON kernels in an emulator. Their int8 products must be those of AVX2, bit for bit.
arm() {
    printf '%s\0' "${kernels[@]}" "$root/tests/kernels/kernels_main.cpp" |
        xargs -0 -P "$PUPIL_JOBS" -n 1 aarch64-linux-gnu-g++ -std=c++2b -O2 -march=armv8.2-a+dotprod -DPUPIL_LANES=4 \
            "${warnings[@]}" -I"$root" -c
    aarch64-linux-gnu-g++ -static ./*.o -o kernels-arm
    qemu-aarch64 -cpu max kernels-arm | tee arm.txt
    "$build/bin/pupil-kernels-8" | diff arm.txt -
}

# Each batch of sources as a Mac compiles it, with Clang and libc++, and against the oldest LibTorch.
libc++() {
    local options
    options="--driver-mode=g++ -fsyntax-only -nostdinc++ --sysroot=$(c++ -print-sysroot) -Werror -Wno-unused-command-line-argument -Wno-pragma-system-header-outside-header"
    mkdir -p include
    ln -sfn "$PUPIL_TOOLS"/include/{ATen,c10,caffe2,torch} include
    options+=" -isystem $PUPIL_TOOLS/include/c++/v1 -isystem $work/include -isystem $work/include/torch/csrc/api/include"
    cd "$build"
    # Each command with Clang in GCC's place, and its own precompiled header in place of GCC's.
    ninja -t commands all | grep -F -- '-DPUPIL_VERSION' | grep -vE '_autogen/mocs|/qrc_|/moc_|unpack_main' |
        sed -E "s#^.*/bin/c\+\+ #clang-22 $options #; s# -MD -MT .* -o [^ ]+ -c # -isystem $env/include #" >"$work/commands"
    local used=' -Winvalid-pch (-x c\+\+-header )?-include "?[^"]*/(pupil_[a-z]+_headers)\.dir/cmake_pch\.hxx"?'
    grep -F 'c++-header' "$work/commands" | sed -E "s#-fsyntax-only##; s#$used (-isystem [^ ]+) (.*)\.cxx# \3 -x c++-header \4 -fpch-instantiate-templates -o portability/\2.pch#" | run_lines
    grep -vF 'c++-header' "$work/commands" | sed -E "s#$used# -include-pch portability/\2.pch#" | run_lines
}

# The files that have code for Windows, and the kernels with Clang as clang-cl sets it up.
windows() {
    local qt=(-isystem "$env/include/qt6" -isystem "$env/include/qt6/QtCore" -isystem "$env/include/qt6/QtTest")
    local mingw=(-std=c++2b -DNOMINMAX -D_WIN32_WINNT=0x0A00 "${warnings[@]}" -I"$root" -fsyntax-only)
    x86_64-w64-mingw32-g++-posix "${mingw[@]}" "${qt[@]}" "$root/core/platform/system_windows.cpp"
    x86_64-w64-mingw32-windres -I"$root/packaging/windows" "$root/packaging/windows/pupil.rc" -o pupil.res
    local headers
    headers=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")/include/c++
    clang-22 --driver-mode=g++ --target=x86_64-w64-mingw32 -fms-extensions "${mingw[@]}" -isystem "$headers" \
        -isystem "$headers/x86_64-w64-mingw32" -idirafter /usr/x86_64-w64-mingw32/include -mavx2 -mfma -DPUPIL_LANES=8 \
        "${kernels[@]}"
}

workflow() {
    PATH=$PUPIL_TOOLS/bin:$PATH actionlint "$root"/.github/workflows/*.yml
    "$PUPIL_TOOLS/bin/shellcheck" "$root"/{dev,.ci/run,tests/portability.sh,tests/package/check.sh} "$root"/packaging/linux/post*
}

for check in "$@"; do
    echo "== $check"
    ("$check")
done
