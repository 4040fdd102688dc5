# What ./dev portability needs besides Debian's qemu-user, g++-aarch64-linux-gnu and g++-mingw-w64-x86-64-posix.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libcxx-devel=22.1.2
  - libtorch=2.10.0=cpu_generic* # the version that the packages for Windows and CUDA fetch
  - actionlint=1.7.12
  - shellcheck
