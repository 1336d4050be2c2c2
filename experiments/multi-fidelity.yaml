# Problems with cheap, biased forms. An evaluation at the highest fidelity costs 81,
# so these budgets would buy 20 of those, or 40 on Hartmann 6.
#
# To add NePS, the one peer that chooses fidelities, run these from the top of the
# clone, and take the # from its line below:
#
#   uv venv python/.venv-neps --python 3.12
#   uv pip install --python python/.venv-neps './python[neps]'
seeds: 10
cost: 1620
problems:
  - branin_mf
  - hartmann3_mf
  - {function: hartmann6_mf, cost: 3240}
methods:
  default: {}
  halving: {schedule: halving}
  full-fidelity: {schedule: none}
  random-hyperband: {optimizer: random, schedule: hyperband}
  random: {optimizer: random, schedule: none}
  # neps: {optimizer: {plugin: ../python/.venv-neps/bin/bolab-plugin-peers, name: neps}}
baseline: full-fidelity
