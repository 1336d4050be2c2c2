# Problems with integers, choices, and parameters that apply only under a condition.
seeds: 10
budget: 100
problems:
  - hartmann6_mixed
  - rosenbrock_mixed
  - {function: jenatton, budget: 50}
  - selection
methods:
  default: {}
  forest: {surrogate: randomforest}
  random: {optimizer: random}
baseline: random
