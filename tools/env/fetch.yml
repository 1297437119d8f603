# pip, to fetch the sources in loadgen.txt.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
