parameters:
  x: {type: float, low: 0, high: 1}
  c: {type: choice, values: [1.10, no]}
objectives: {y: maximize}
