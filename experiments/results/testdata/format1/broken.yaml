parameters: {x: {type: float, low: 0, high: 1}}
objectives: {y: minimize}
command: [echo, no result]
