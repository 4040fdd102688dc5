# Everything that builds, tests and lints Pupil. ./dev installs it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.14.1=cpu_*
  - qt6-main=6.12.0
  - libopencv=5.0.0=qt6*
  - libheif=1.23.1
  - libjpeg-turbo=3.2.0
  - libtiff=4.7.2
  - lcms2=2.19.1
  - dcmtk=3.7.0
  - openslide=4.0.0
  - freexl=2.0.0
  - libarchive=3.8.9
  - zlib=1.3.2
  - libonnx=1.22.0
  - mpich=5.0.2
  - xxhash=0.8.3
  - cli11=2.7.2
  - inja=3.5.0
  - nlohmann_json=3.12.0 # which inja takes its data in
  - cxx-compiler=2.0.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - clang-tools=22.1.0
  - clang-22=22.1.0 # the compiler headers that clang-tidy needs
  - ruff=0.16.9
