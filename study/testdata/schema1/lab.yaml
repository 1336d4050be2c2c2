parameters:
  rate: {type: float, low: 1e-4, high: 1, log: true, prior: 1e-2}
  cure (°C): {type: float, low: 0, high: 0.5, step: 0.1}
  layers: {type: int, low: 1, high: 8}
  width: {type: ordinal, values: [64, 128, 512]}
  solver: {type: choice, values: [1.10, no, =1+1]}
  momentum: {type: float, low: 0, high: 1, when: solver == "no"}
fidelity: {name: epochs, low: 1, high: 9}
objectives:
  loss: {goal: minimize, reference: 10}
  yield: maximize
outcomes: [latency, cost]
constraints:
  - layers * width <= 2048
  - latency <= 20
noisy: true
method: {schedule: halving}
