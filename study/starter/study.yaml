# A study: what to tune, what to optimise, and how to measure it.
#   bolab run FILE      runs the command, and continues from what is stored
#   bolab best FILE     shows the best trial, and `bolab trials` all of them
# To measure by hand, drop the command and use `bolab ask` and `bolab tell`.

budget: 30   # trials to suggest; raise it later to go on
# seed: 1    # makes the suggestions repeatable

parameters:
  x1: {type: float, low: -5, high: 10}
  x2: {type: float, low: 0, high: 15}
  # lr: {type: float, low: 1e-5, high: 1e-1, log: true, prior: 1e-3}   # prior: your best guess
  # dropout: {type: float, low: 0, high: 0.5, step: 0.1}
  # layers: {type: int, low: 1, high: 8}
  # width: {type: ordinal, values: [64, 128, 512]}
  # solver: {type: choice, values: [adam, sgd], prior: {center: adam, confidence: high}}
  # momentum: {type: float, low: 0, high: 0.99, when: solver == "sgd"}

objectives:
  loss: minimize   # or maximize
  # size: {goal: minimize, reference: 100}   # a second gives a Pareto set; beyond the reference a result is of no use

# Put your own program here. No shell reads the list, and {x1} becomes the
# parameter's value. The program prints its result as its last line.
command: [bolab, eval, branin, --, "{x1}", "{x2}"]

# timeout: 2h            # a trial that takes longer has failed
# noisy: true            # the same setting gives different results
# outcomes: [latency]    # also recorded, if the result is like {"loss": 1, "latency": 2}
# constraints:
#   - x1 + x2 <= 20      # over parameters: every suggestion meets it
#   - latency <= 20      # over an outcome: modelled, and the best trial meets it
# fidelity: {name: epochs, low: 1, high: 81}   # adds {epochs}; only promising settings get many
# stop: {target: 0.4, patience: 20, time: 12h, cost: 500}   # cost: the outcome `cost`, else epochs, else trials
# method: {surrogate: gp, acquisition: logei}
