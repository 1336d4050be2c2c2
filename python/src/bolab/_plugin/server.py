"""The gRPC server, with go-plugin's handshake and services."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import grpc

from bolab._plugin.component import Component
from bolab._plugin.session import Session, describe
from bolab._proto import plugin_pb2 as pb

_MOST_STREAMS = 4096  # each holds a thread, which is started only when it is needed
_EXIT_SECONDS = 0.2  # for the plugin's atexit functions
_OPTIONS = [("grpc.max_receive_message_length", -1), ("grpc.max_send_message_length", -1), ("grpc.so_reuseport", 0)]


def run(components: Sequence[Component]) -> None:
    """Serves until the host says to stop, or is gone."""
    done = threading.Event()
    server = grpc.server(ThreadPoolExecutor(_MOST_STREAMS), _handlers(components, done), options=_OPTIONS)
    socket = None
    if client := os.environ.get("PLUGIN_CLIENT_CERT"):
        from bolab._plugin.tls import listen

        address = listen(server, client, int(os.environ["PLUGIN_MIN_PORT"]), int(os.environ["PLUGIN_MAX_PORT"]))
    else:
        socket = Path(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "socket")
        server.add_insecure_port(f"unix:{quote(str(socket))}")
        address = f"unix|{socket}|grpc"
    server.start()
    print(f"1|1|{address}", file=sys.__stdout__, flush=True)
    done.wait()
    if socket:
        with suppress(OSError):
            socket.unlink()
    # Python waits for its threads as it exits, and one may be deep in a fit.
    deadline = threading.Timer(_EXIT_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()
    server.stop(None)


def _handlers(components: Sequence[Component], done: threading.Event) -> list[grpc.GenericRpcHandler]:
    def part(requests: Iterator[pb.PartRequest], _: grpc.ServicerContext) -> Iterator[pb.PartResponse]:
        return Session(components, requests).responses()

    def shutdown(_: bytes, context: grpc.ServicerContext) -> bytes:
        context.add_callback(done.set)
        return b""

    def lifeline(_: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        # The host holds this stream open for as long as it lives.
        if context.add_callback(done.set):
            done.wait()
        done.set()
        return iter(())

    services: dict[str, dict[str, grpc.RpcMethodHandler[Any, Any]]] = {
        "bolab.plugin.v1.PluginService": {
            "Describe": grpc.unary_unary_rpc_method_handler(lambda *_: describe(components).SerializeToString()),
            "Part": grpc.stream_stream_rpc_method_handler(
                part, pb.PartRequest.FromString, pb.PartResponse.SerializeToString
            ),
        },
        "plugin.GRPCController": {"Shutdown": grpc.unary_unary_rpc_method_handler(shutdown)},
        "plugin.GRPCStdio": {"StreamStdio": grpc.unary_stream_rpc_method_handler(lifeline)},
    }
    return [grpc.method_handlers_generic_handler(*service) for service in services.items()]
