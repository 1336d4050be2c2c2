seeds: {from: 1000, count: 1}
budget: 6
batch: 2
initial: 2
baseline: random
problems:
  - {function: branin, noise: 0.1, prior: good, budget: 20}
  - {function: forrester, failures: 0.5}
  - {function: constrained_branin_currin, budget: 4}
  - {table: yields.csv, objectives: {yield: maximize}}
  - {study: pair.yaml, budget: 4}
  - {study: broken.yaml, budget: 2}
methods:
  random: {optimizer: random}
  "=gp, small": {design: {points: 2}, surrogate: {max_points: 16}}
