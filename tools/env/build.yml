# What building Pitwall needs, with the CPU engine.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - qt6-main=6.11.1
  - qt6-charts=6.11.1
  - libgl-devel=1.7
  - sqlite=3.53
  - simdjson=4.6
  - nlohmann_json=3.12
  - cli11=2.7
  - fmt=12.1
  - libarchive=3.8
  - libssh=0.12
  - openssl=3
  - freexl=2.0
  - libjpeg-turbo=3.2
  - libflac=1.5
  - icu=78
  - tomlplusplus=3.3
  - cmark-gfm=0.29
  - libtorch=2.10.0=cpu_mkl*
  - gtest=1.17
  - rapidcheck=2023.4.13
