schema_version: wardcheck-model/v1
source: Made up for this example. It is no published model, and is not for patient care.
define:
  lp: -0.075*(egfr - 32) + 0.42*ln(acr / 30) + 0.25*(sex == "Male")
predict: 1 - 0.83^exp(lp)
missing:
  acr: 30
examples:
  - {inputs: {egfr: 22, acr: 30, sex: Female}, prediction: 0.33}
