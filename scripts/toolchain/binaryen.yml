# Emscripten 4.0.9 pulls in binaryen 117, which cannot link optimised builds.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binaryen=121
