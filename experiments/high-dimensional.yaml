# Many inputs and few evaluations.
# The peer needs Python with: pip install "./python[optuna-gp]"
seeds: 8
budget: 200
problems:
  - {function: hartmann6, embed: 50, name: hartmann6-in-50}
  - {function: ackley, dim: 20, shift: true, name: ackley20}
  - {function: levy, dim: 50, shift: true, name: levy50}
methods:
  default: {}
  cmaes: {optimizer: cmaes}
  turbo: {surrogate: gp, acquisition: logei, trust_region: true}
  optuna-gp: {optimizer: {plugin: ../python/peers, name: optuna-gp}}
