# Problems with several objectives. Regret is the gap to the greatest hypervolume.
seeds: 10
budget: 60
problems:
  - branin_currin
  - constrained_branin_currin
  - {function: zdt1, dim: 4}
  - {function: zdt2, dim: 4}
  - {function: zdt3, dim: 4}
  - {function: dtlz2, dim: 6}
  - {function: dtlz2, dim: 6, num_objectives: 3, name: dtlz2_3}
  - vehicle_safety
methods:
  default: {}
  parego: {acquisition: parego}
  random: {optimizer: random}
baseline: random
