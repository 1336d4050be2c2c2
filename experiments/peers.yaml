# bolab's default against other optimisers at their defaults, on the problems of
# yardstick.yaml. The slow peers take hours a seed: leave out those that you do
# not need. Their pins conflict, so some have environments of their own. From the
# top of the clone, with uv:
#
#   uv venv python/peers/.venv --python 3.12
#   uv pip install --python python/peers/.venv './python[optuna-gp,botorch,ax,smac,skopt,egobox]'
#   uv venv python/.venv-hebo --python 3.10
#   uv pip install --python python/.venv-hebo './python[hebo]'
#   uv venv python/.venv-vizier --python 3.11
#   uv pip install --python python/.venv-vizier './python[vizier]'
#
# NePS is compared where there are fidelities: see multi-fidelity.yaml.
seeds: 10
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
  random: {optimizer: random}
  optuna-gp: {optimizer: {plugin: ../python/peers, name: optuna-gp}}
  optuna-tpe: {optimizer: {plugin: ../python/peers, name: optuna-tpe}}
  egobox: {optimizer: {plugin: ../python/peers, name: egobox}}
  botorch: {optimizer: {plugin: ../python/peers, name: botorch}}
  ax: {optimizer: {plugin: ../python/peers, name: ax}}
  smac-gp: {optimizer: {plugin: ../python/peers, name: smac-gp}}
  smac-rf: {optimizer: {plugin: ../python/peers, name: smac-rf}}
  skopt-gp: {optimizer: {plugin: ../python/peers, name: skopt-gp}}
  skopt-rf: {optimizer: {plugin: ../python/peers, name: skopt-rf}}
  hebo: {optimizer: {plugin: ../python/.venv-hebo/bin/bolab-plugin-peers, name: hebo}}
  vizier: {optimizer: {plugin: ../python/.venv-vizier/bin/bolab-plugin-peers, name: vizier}}
baseline: egobox
