# Every surrogate under one acquisition, beside the baselines, on the problems of
# yardstick.yaml.
seeds: 5
budget: 100
problems:
  - {function: branin, bounds: [[-5, 10], [0, 15]], budget: 50}
  - {function: six_hump_camel, bounds: [[-3, 3], [-2, 2]], budget: 50}
  - {function: goldstein_price, bounds: [-2, 2], budget: 50}
  - {function: hartmann3, bounds: [0, 1], budget: 50}
  - {function: rosenbrock, dim: 4, bounds: [-5, 10], name: rosenbrock4}
  - {function: styblinski_tang, dim: 4, bounds: [-5, 5], name: styblinski_tang4}
  - {function: ackley, dim: 5, bounds: [-15, 30], name: ackley5}
  - {function: michalewicz, dim: 5, bounds: [0, 3.141592653589793], name: michalewicz5}
  - {function: hartmann6, bounds: [0, 1]}
  - {function: levy, dim: 8, bounds: [-5, 15], name: levy8}
methods:
  gp+ei: {surrogate: gp, acquisition: ei}
  recipe+ei: {acquisition: ei}
  sparsegp+ei: {surrogate: sparsegp, acquisition: ei}
  bnn+ei: {surrogate: bnn, acquisition: ei}
  randomforest+ei: {surrogate: randomforest, acquisition: ei}
  cart+ei: {surrogate: cart, acquisition: ei}
  tpe: {optimizer: tpe}
  cmaes: {optimizer: cmaes}
  grid: {optimizer: grid}
  random: {optimizer: random}
baseline: random
