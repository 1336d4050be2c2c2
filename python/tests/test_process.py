"""A plugin's process, with this test in the place of the host."""

import base64
import os
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import grpc
import numpy as np
import pytest

from bolab._proto import plugin_pb2 as pb

SCRIPT = """
import time
import bolab

class Slow:
    def fit(self, x, y):
        if len(x) == 1:
            print("busy", flush=True)
            time.sleep(600)

    def predict(self, x):
        return x[:, 0], x[:, 1]

    def gradients(self, x):
        return x, x

bolab.serve(bolab.surrogate(Slow))
"""
SERVICE = "/bolab.plugin.v1.PluginService"
unix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets")


@pytest.fixture
def start():
    """Returns a function that starts the plugin, and gives its process and the fields of its handshake."""
    processes = []
    with tempfile.TemporaryDirectory(prefix="a %41?é") as folder:

        def start(**environment):
            environment = {
                **os.environ,
                "BOLAB_PLUGIN": "bolab.plugin",
                "PLUGIN_UNIX_SOCKET_DIR": folder,
                **environment,
            }
            processes.append(
                subprocess.Popen([sys.executable, "-c", SCRIPT], env=environment, stdout=subprocess.PIPE, text=True)
            )
            return processes[-1], processes[-1].stdout.readline().strip().split("|")

        yield start
        for process in processes:
            process.kill()
            process.communicate()


def connect(fields):
    return grpc.insecure_channel("unix:" + quote(fields[3]), [("grpc.max_receive_message_length", -1)])


def fit_and_predict(channel, x):
    points = pb.Points(dim=x.shape[1], data=x.tobytes())
    requests = [
        pb.PartRequest(open=pb.Open(kind="surrogate", name="slow")),
        pb.PartRequest(fit=pb.Data(columns=[pb.Column()] * x.shape[1], x=points, y=x[:, 0].tobytes())),
        pb.PartRequest(predict=pb.Query(x=points, gradients=True)),
    ]
    part = channel.stream_stream(f"{SERVICE}/Part", pb.PartRequest.SerializeToString, pb.PartResponse.FromString)
    return part(iter(requests))


def test_says_what_it_is_when_started_by_hand():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 2
    assert "bolab plugin check" in done.stderr


@unix
def test_takes_large_messages(start):
    x = np.random.default_rng(0).random((10_000, 100))
    with connect(start()[1]) as channel:
        assert list(fit_and_predict(channel, x))[-1].prediction.std_grad == x.tobytes()


@unix
def test_shuts_down_when_asked(start):
    process, fields = start()
    with connect(fields) as channel:
        channel.unary_unary("/plugin.GRPCController/Shutdown")(b"")
        assert process.wait(30) == 0
    assert not Path(fields[3]).exists()


@unix
def test_exits_in_the_middle_of_a_fit_when_the_host_is_gone(start):
    process, fields = start()
    with connect(fields) as channel:
        calls = channel.unary_stream("/plugin.GRPCStdio/StreamStdio")(b""), fit_and_predict(channel, np.zeros((1, 2)))
        assert process.stdout.readline() == "busy\n"
        assert all(call.is_active() for call in calls)
    assert process.wait(30) == 0
    assert not Path(fields[3]).exists()


def test_admits_only_the_hosts_certificate_on_tcp(start):
    pytest.importorskip("cryptography")
    from bolab._plugin.tls import new_identity

    host, stranger = new_identity(), new_identity()
    _, fields = start(PLUGIN_CLIENT_CERT=host[1].decode(), PLUGIN_MIN_PORT="0", PLUGIN_MAX_PORT="0")
    root = ssl.DER_cert_to_PEM_cert(base64.b64decode(fields[5] + "==")).encode()

    def describe(*identity):
        options = [("grpc.ssl_target_name_override", "localhost"), ("grpc.enable_http_proxy", 0)]
        with grpc.secure_channel(fields[3], grpc.ssl_channel_credentials(root, *identity), options) as channel:
            return pb.DescribeResponse.FromString(channel.unary_unary(f"{SERVICE}/Describe")(b"", timeout=30))

    assert describe(*host).components[0].name == "slow"
    for identity in stranger, ():
        with pytest.raises(grpc.RpcError):
            describe(*identity)
