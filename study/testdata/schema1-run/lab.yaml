seed: 1001
parameters: {x: {type: float, low: 0, high: 1}}
fidelity: {name: epochs, low: 1, high: 9}
objectives: {y: minimize}
method: {optimizer: random, schedule: halving}
command: [sh, trial.sh, "{x}", "{epochs}"]
