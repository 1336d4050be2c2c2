# The coatings of study.yaml that no other beats in both strength and viscosity.
seed: 1
noisy: true

parameters:
  resin: {type: float, low: 30, high: 70, step: 0.5}
  hardener: {type: float, low: 5, high: 30, step: 0.5}
  filler: {type: float, low: 0, high: 30, step: 0.5}
  solvent: {type: float, low: 5, high: 40, step: 0.5}
  additive: {type: float, low: 0, high: 5, step: 0.5}
  cure (°C): {type: int, low: 60, high: 140, step: 10}

constraints:
  - resin + hardener + filler + solvent + additive == 100

objectives:
  strength: {goal: maximize, reference: 30}
  viscosity: {goal: minimize, reference: 1000}
