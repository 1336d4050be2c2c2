# The strongest coating of study.yaml that is thin enough to spray.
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
  - viscosity <= 400

objectives:
  strength: maximize
outcomes: [viscosity]
