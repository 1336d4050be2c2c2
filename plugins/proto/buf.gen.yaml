version: v2
plugins:
  # From the main module, so that the code matches the library that runs it.
  - local: [go, run, google.golang.org/protobuf/cmd/protoc-gen-go]
    out: .
    opt: module=github.com/bolab-project/bolab/plugins/proto
  - local: [go, tool, -modfile=tools/go.mod, protoc-gen-go-grpc]
    out: .
    opt: module=github.com/bolab-project/bolab/plugins/proto
