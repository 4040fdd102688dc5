# The inference runtimes that ./dev bench compares Pupil with. The product never uses them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.13.0=cpu_*
  - timm=1.0.27
  - pip
  - pip: ["onnx==1.20.1", "onnxruntime==1.24.2", "openvino==2026.5.1"]
