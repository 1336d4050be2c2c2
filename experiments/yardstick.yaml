# Ten standard functions, on which bolab is measured against other tools. Ackley
# and Levy have off-centre bounds, so that trying the centre wins nothing.
seeds: 20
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
  default: {}
  gp+logei: {surrogate: gp, acquisition: logei}
  randomforest+ei: {surrogate: randomforest, acquisition: ei}
  random: {optimizer: random}
