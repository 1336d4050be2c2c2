# The default with and without a user's belief about the optimum, which is drawn for
# each seed. Compare the two on each problem: the saving mixes good and wrong beliefs.
seeds: 10
budget: 50
problems:
  - {function: branin, prior: strong, name: branin_strong}
  - {function: branin, prior: good, name: branin_good}
  - {function: branin, prior: wrong, name: branin_wrong}
  - {function: hartmann6, prior: strong, name: hartmann6_strong, budget: 100}
  - {function: hartmann6, prior: good, name: hartmann6_good, budget: 100}
  - {function: hartmann6, prior: wrong, name: hartmann6_wrong, budget: 100}
  - {function: levy, dim: 5, shift: true, prior: strong, name: levy5_strong, budget: 100}
  - {function: levy, dim: 5, shift: true, prior: good, name: levy5_good, budget: 100}
  - {function: levy, dim: 5, shift: true, prior: wrong, name: levy5_wrong, budget: 100}
methods:
  default: {}
  no-prior: {priors: false}
  random: {optimizer: random, priors: false}
baseline: no-prior
