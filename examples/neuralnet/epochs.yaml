# Like study.yaml, but trains most settings only briefly, and takes the promising ones on from their checkpoints:
#   bolab run examples/neuralnet/epochs.yaml --workers 2
seed: 1

parameters:
  lr: {type: float, low: 1e-4, high: 1, log: true, prior: 0.01}
  layers: {type: int, low: 1, high: 4}
  width: {type: ordinal, values: [4, 8, 16, 32], prior: {center: 16, confidence: low}}
  activation: {type: choice, values: [relu, tanh]}

fidelity: {name: epochs, low: 3, high: 81}
stop: {cost: 600}

objectives:
  loss: minimize
outcomes: [accuracy]

command: [go, run, train.go, "-lr={lr}", "-layers={layers}", "-width={width}",
          "-activation={activation}", "-epochs={epochs}"]
timeout: 5m
