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
          - { os: ubuntu-24.04, dev: ./dev }
          - { os: macos-15, dev: ./dev }
          - { os: windows-2022, dev: ./dev.ps1 }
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
        run: ${{ matrix.dev }} test
      - name: Package
        run: ${{ matrix.dev }} package
      - uses: actions/upload-artifact@v4
        with:
          name: pupil-${{ runner.os }}
          path: build/packages/pupil*.*
          compression-level: 0
          if-no-files-found: error
