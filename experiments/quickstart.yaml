# Two surrogates under three acquisitions, beside random search:
#   bolab bench experiments/quickstart.yaml
seeds: 10
budget: 30
initial: 5   # every method starts from the same points
problems:
  - branin
  - six_hump_camel
  - hartmann3
methods:
  random: {optimizer: random}
matrix:
  surrogate: [gp, randomforest]
  acquisition: [ei, pi, ucb]
