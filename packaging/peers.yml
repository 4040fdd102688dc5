# The Python libraries that Pupil is compared with. The product never uses them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.13.0=cpu_*
  - torchvision=0.28.0
  - fastai=2.8.7
  - timm=1.0.27
  - transformers=5.17.0
  - safetensors=0.8.0
  - cleanlab=2.9.0
  - scikit-learn=1.9.1
  - onnxruntime=1.24.2
  - py-opencv=5.0.0
  - tifffile=2026.9.20
  - imagecodecs=2025.11.11
  - pydicom=3.0.2
  - pycocotools=2.0.11
  - scikit-image=0.26.0
  - psutil
  - ipython
