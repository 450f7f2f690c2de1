# Everything that builds and tests Wardcheck.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - clangxx=21
  - clang-tools=21
  - compiler-rt=21
  - cmake=4
  - ninja=1.13
  - ccache=4
  - eigen=5.0.1
  - nlohmann_json=3.12.0
  - fast_float=8.1.0
  - catch2=3.16
  - nodejs=22
