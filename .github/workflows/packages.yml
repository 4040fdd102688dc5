# Builds, tests and packages Pupil on the three systems. It has not been run yet.
name: Packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, dev: ./dev, kind: "" }
          - { os: ubuntu-24.04, dev: ./dev, kind: cu126 }
          - { os: ubuntu-24.04, dev: ./dev, kind: cu130 }
          - { os: macos-15, dev: ./dev, kind: "" }
          - { os: windows-2022, dev: ./dev.ps1, kind: "" }
          - { os: windows-2022, dev: ./dev.ps1, kind: cu126 }
          - { os: windows-2022, dev: ./dev.ps1, kind: cu130 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install what the tests of the window need
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends xvfb xauth xdotool
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes
      - name: Build and test
        if: matrix.kind == ''
        run: ${{ matrix.dev }} test
      - name: Package, which fails on a licence that the GPL rules out
        run: ${{ matrix.dev }} package ${{ matrix.kind }}
      - uses: actions/upload-artifact@v4
        with:
          name: pupil-${{ runner.os }}-${{ matrix.kind || 'cpu' }}
          path: build/packages/pupil*.*
          compression-level: 0
          if-no-files-found: error
