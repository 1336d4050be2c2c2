# The default with and without a user's belief about the optimum, drawn for each seed as 10% of
# each range away from it. For beliefs that are 1% away or wrong, replace good by strong or wrong.
seeds: {from: 10, count: 10}
budget: 50
problems:
  - {function: branin, prior: good}
  - {function: goldstein_price, prior: good}
  - {function: hartmann3, prior: good}
  - {function: rosenbrock, dim: 4, prior: good, budget: 100}
  - {function: styblinski_tang, dim: 4, prior: good, budget: 100}
  - {function: ackley, dim: 5, bounds: [-15, 30], prior: good, budget: 100}
  - {function: hartmann6, prior: good, budget: 100}
  - {function: levy, dim: 8, bounds: [-5, 15], prior: good, budget: 100}
methods:
  default: {}
  no-prior: {priors: false}
baseline: no-prior
