# What scripts/bench times Wardcheck against.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy=2
  - pandas=3
  - scikit-learn=1.9
  - skl2onnx=1.20
  - onnxruntime=*=*cpu*
  - r-base=4
  - r-survival
  - r-riskregression
