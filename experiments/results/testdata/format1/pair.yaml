parameters:
  x: {type: int, low: 1, high: 50}
  mode: {type: choice, values: [1.10, no]}
  z: {type: float, low: 0.1, high: 1, log: true, when: mode == "no"}
  load: {type: ordinal, values: [1, 2, 4]}
objectives: {a: minimize, b: maximize}
outcomes: [cost]
command: [echo, '{"a": {load}, "a_se": 0.5, "b": {x}, "cost": {load}}']
