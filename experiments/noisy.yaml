# The yardstick problems with noise of 5% of each one's interquartile range.
# The peer needs Python with: pip install "./python[optuna-gp]"
seeds: 10
budget: 100
problems:
  - {function: branin, bounds: [[-5, 10], [0, 15]], budget: 50, noise: {iqr: 0.05}}
  - {function: six_hump_camel, bounds: [[-3, 3], [-2, 2]], budget: 50, noise: {iqr: 0.05}}
  - {function: goldstein_price, bounds: [-2, 2], budget: 50, noise: {iqr: 0.05}}
  - {function: hartmann3, bounds: [0, 1], budget: 50, noise: {iqr: 0.05}}
  - {function: rosenbrock, dim: 4, bounds: [-5, 10], name: rosenbrock4, noise: {iqr: 0.05}}
  - {function: styblinski_tang, dim: 4, bounds: [-5, 5], name: styblinski_tang4, noise: {iqr: 0.05}}
  - {function: ackley, dim: 5, bounds: [-15, 30], name: ackley5, noise: {iqr: 0.05}}
  - {function: michalewicz, dim: 5, bounds: [0, 3.141592653589793], name: michalewicz5, noise: {iqr: 0.05}}
  - {function: hartmann6, bounds: [0, 1], noise: {iqr: 0.05}}
  - {function: levy, dim: 8, bounds: [-5, 15], name: levy8, noise: {iqr: 0.05}}
methods:
  default: {}
  random: {optimizer: random}
  optuna-gp: {optimizer: {plugin: ../python/peers, name: optuna-gp}}
baseline: optuna-gp
