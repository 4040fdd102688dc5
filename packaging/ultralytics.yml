# The peer of ./dev bench-detect. The product never uses it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.13.0=cpu_*
  - torchvision=0.28.0
  - ultralytics=8.4.25
