#!/bin/sh
# Regenerates the protocol's messages. Needs uv.
#
# The generator is old on purpose: later ones write code that refuses any
# protobuf older than themselves, and peers pin protobuf.
set -eu
cd "$(dirname "$0")"
uv run --no-project --python 3.11 --with grpcio-tools==1.62.3 --with 'setuptools<80' python -m grpc_tools.protoc \
	--proto_path=bolab/_proto=../plugins/proto/bolab/plugin/v1 \
	--python_out=src --pyi_out=src bolab/_proto/plugin.proto
