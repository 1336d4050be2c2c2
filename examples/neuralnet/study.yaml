# Tunes a small neural network that tells two spirals apart. It needs only Go:
#   bolab run examples/neuralnet/study.yaml --workers 2
seed: 1
budget: 50

parameters:
  lr: {type: float, low: 1e-4, high: 1, log: true}
  layers: {type: int, low: 1, high: 4}
  width: {type: ordinal, values: [4, 8, 16, 32]}
  activation: {type: choice, values: [relu, tanh]}
  solver: {type: choice, values: [adam, sgd]}
  momentum: {type: float, low: 0, high: 0.99, when: solver == "sgd"}

constraints:
  - layers * width <= 64

objectives:
  loss: minimize
outcomes: [accuracy]

command: [go, run, train.go, "-lr={lr}", "-layers={layers}", "-width={width}",
          "-activation={activation}", "-solver={solver}", "-momentum={momentum}"]
timeout: 5m
