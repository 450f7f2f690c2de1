schema_version: wardcheck-model/v1
source: Made up for this example. It is no published model, and is not for patient care.
define:
  lp: -7.92 + 0.052*age + 0.35*(sex == "Male") + 0.94*confusion + 1.21*ln(urea)
predict: logistic(lp)
missing:
  urea: 7
examples:
  - {inputs: {age: 80, sex: Male, confusion: No, urea: 9}, prediction: 0.32}
