# OpenXLA's PJRT plug-in for the CPU: its header builds the XLA device, and the tests run on it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - xla-cpu-pjrt==0.0.1
