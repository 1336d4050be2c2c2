version: v2
modules:
  - path: .
    excludes: [testdata]
lint:
  use: [STANDARD]
breaking:
  use: [FILE]
