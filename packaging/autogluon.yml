# AutoGluon, a peer in the accuracy benchmark. It pins other versions of PyTorch and timm than peers.yml does.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - autogluon.multimodal==1.6.3
