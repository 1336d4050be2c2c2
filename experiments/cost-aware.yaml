# Evaluations cost from 1 to 100 across the box, and 10 at its centre. Each seed draws
# the direction, so the optimum is cheap in some runs and dear in others.
seeds: 10
cost: 500
problems:
  - {function: branin, cost_ratio: 100}
  - {function: hartmann3, cost_ratio: 100}
  - {function: ackley, dim: 3, shift: true, cost_ratio: 100, name: ackley3, cost: 1000}
  - {function: hartmann6, cost_ratio: 100, cost: 1000}
methods:
  cost-aware: {cost_aware: true}
  default: {}
  random: {optimizer: random}
baseline: default
