# The yardstick problems in batches of 8.
# The peer needs Python with: pip install "./python[optuna-gp]"
seeds: 10
budget: 100
batch: 8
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
  random: {optimizer: random}
  optuna-gp: {optimizer: {plugin: ../python/peers, name: optuna-gp}}
baseline: optuna-gp
