seeds: {from: 1000, count: 2}
cost: 18
workers: 2
problems:
  - {function: branin_mf, fidelity: {low: 1, high: 9}}
  - {function: gramacy, cost_ratio: 10}
methods:
  halving: {optimizer: random, schedule: halving}
  twin: {optimizer: random, schedule: halving}
  sobol: {optimizer: sobol}
