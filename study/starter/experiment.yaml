# An experiment: which methods to compare, on which problems.
#   bolab bench FILE    runs what is new, and prints the ranking
#   bolab problems      lists the test functions

seeds: 5      # runs of each method on each problem
budget: 30    # evaluations in a run
initial: 5    # of which so many are starting points that all methods share

problems:
  - branin
  - {function: ackley, dim: 3}
  # - {function: hartmann6, noise: 0.1}
  # - {table: yields.csv, inputs: [base, ligand], objectives: {yield: maximize}}
  # - {study: study.yaml}

methods:
  default: {}
  random: {optimizer: random}
  wide-ucb: {surrogate: gp, acquisition: {name: ucb, beta: 9}}

# Adds a method for every pair:
# matrix:
#   surrogate: [gp, randomforest]
#   acquisition: [ei, pi, ucb]
