# The U-Net that ./dev bench-segment compares with. The product never uses it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.13.0=cpu_*
  - torchvision=0.28.0
  - timm=1.0.27
  - segmentation-models-pytorch=0.5.0
