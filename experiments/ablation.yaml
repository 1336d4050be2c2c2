# What each part of the default method contributes: the default, and the default
# with that part switched off. Every seed moves and turns the problems anew.
seeds: 30
problems:
  - {function: beale, dim: 2, budget: 25, shift: true, name: beale}
  - {function: himmelblau, dim: 2, budget: 25, shift: true, name: himmelblau}
  - {function: hartmann3, dim: 3, budget: 25, shift: true, name: hartmann3}
  - {function: colville, dim: 4, budget: 50, shift: true, name: colville}
  - {function: shekel, dim: 4, budget: 50, shift: true, name: shekel}
  - {function: styblinski_tang, dim: 4, budget: 50, shift: true, name: styblinski_tang}
  - {function: dixon_price, dim: 5, budget: 50, shift: true, name: dixon_price}
  - {function: michalewicz, dim: 5, budget: 50, shift: true, name: michalewicz}
  - {function: hartmann6, dim: 6, budget: 50, shift: true, name: hartmann6}
  - {function: levy, dim: 8, budget: 50, shift: true, name: levy}
  - {function: beale, dim: 2, budget: 25, shift: true, rotate: true, name: beale-rotated}
  - {function: himmelblau, dim: 2, budget: 25, shift: true, rotate: true, name: himmelblau-rotated}
  - {function: hartmann3, dim: 3, budget: 25, shift: true, rotate: true, name: hartmann3-rotated}
  - {function: colville, dim: 4, budget: 50, shift: true, rotate: true, name: colville-rotated}
  - {function: shekel, dim: 4, budget: 50, shift: true, rotate: true, name: shekel-rotated}
  - {function: styblinski_tang, dim: 4, budget: 50, shift: true, rotate: true, name: styblinski_tang-rotated}
  - {function: dixon_price, dim: 5, budget: 50, shift: true, rotate: true, name: dixon_price-rotated}
  - {function: michalewicz, dim: 5, budget: 50, shift: true, rotate: true, name: michalewicz-rotated}
  - {function: hartmann6, dim: 6, budget: 50, shift: true, rotate: true, name: hartmann6-rotated}
  - {function: levy, dim: 8, budget: 50, shift: true, rotate: true, name: levy-rotated}
  - {function: eggholder, dim: 2, budget: 25, shift: true, name: eggholder}
  - {function: zakharov, dim: 4, budget: 50, shift: true, name: zakharov}
  - {function: powell, dim: 4, budget: 50, shift: true, name: powell}
  - {function: rastrigin, dim: 4, budget: 50, shift: true, name: rastrigin}
  - {function: griewank, dim: 6, budget: 50, shift: true, name: griewank}
  - {function: trid, dim: 6, budget: 50, shift: true, name: trid}
  - {function: ackley, dim: 20, budget: 100, shift: true, name: ackley20}
  - {function: levy, dim: 30, budget: 100, shift: true, name: levy30}
methods:
  default: {}
  no-warp: {surrogate: {warp: none}}
  no-trend: {surrogate: {mean: learned}}
  no-robustness: {surrogate: {robust: false}}
  no-escape: {escape: false}
  no-mixed-kernel: {surrogate: {kernel: matern52}}
  no-additive: {surrogate: {additive: false}}
  no-rotation: {surrogate: {rotation: false}}
  no-pooling: {surrogate: {length_scales: separate}}
  ten-starting-points: {design: {points: 10}}
  textbook: {surrogate: gp, acquisition: logei}
baseline: default
