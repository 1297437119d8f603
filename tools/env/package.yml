# Tools that make the packages.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - patchelf=0.19
  - pigz=2.8
  - zstd=1.5
  - xz=5.8
