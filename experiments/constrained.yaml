# Problems with constraints on outcomes. Only feasible points count.
seeds: 10
budget: 50
problems:
  - gardner
  - gardner2
  - gramacy
  - pressure_vessel
methods:
  default: {}
  forest: {surrogate: randomforest}
  random: {optimizer: random}
