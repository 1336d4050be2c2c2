"""The two calls of the plugin service."""

from collections.abc import Callable, Iterator, Sequence
from queue import SimpleQueue
from threading import Thread

from bolab._plugin.component import Component, Part
from bolab._plugin.errors import PluginError, encode_failure
from bolab._plugin.options import decode_options
from bolab._proto import plugin_pb2 as pb


def describe(components: Sequence[Component]) -> pb.DescribeResponse:
    return pb.DescribeResponse(
        components=[
            pb.Component(kind=c.kind, name=c.name, version=c.version, doc=c.doc, options=c.options, traits=c.traits)
            for c in components
        ]
    )


class Session:
    """The life of one part: a stream on which each request gets one response."""

    def __init__(self, components: Sequence[Component], requests: Iterator[pb.PartRequest]) -> None:
        self._components, self._requests = components, requests
        self._part: Part | None = None
        self._responses: SimpleQueue[pb.PartResponse] = SimpleQueue()
        self._replies: SimpleQueue[pb.PartRequest] = SimpleQueue()

    def responses(self) -> Iterator[pb.PartResponse]:
        for request in self._requests:
            if request.HasField("prepare"):
                yield from self._prepare(request)
            else:
                yield self._respond(request)

    def _prepare(self, request: pb.PartRequest) -> Iterator[pb.PartResponse]:
        """Prepares in a thread, because queries come from deep in the plugin's code and only a generator can send."""
        Thread(target=lambda: self._responses.put(self._respond(request)), daemon=True).start()
        while (response := self._responses.get()).HasField("query"):
            reply = pb.PartRequest(failure=pb.Failure(message="the host has ended this part"))
            try:
                yield response
                reply = next(self._requests, reply)
            finally:
                self._replies.put(reply)
        yield response

    def ask(self, query: pb.Query) -> pb.PartRequest:
        self._responses.put(pb.PartResponse(query=query))
        return self._replies.get()

    def _respond(self, request: pb.PartRequest) -> pb.PartResponse:
        try:
            return self._answer(request)
        except BaseException as error:  # sys.exit too, which would only end this thread and leave the host waiting
            return pb.PartResponse(failure=encode_failure(error))

    def _answer(self, request: pb.PartRequest) -> pb.PartResponse:
        name = request.WhichOneof("request") or "unknown"
        if name == "open":
            return self._open(request.open)
        handler: Callable[[object], pb.PartResponse] | None = getattr(self._part, name, None)
        if handler is None:
            raise PluginError(f"this part does not answer the request {name}")
        return handler(getattr(request, name))

    def _open(self, request: pb.Open) -> pb.PartResponse:
        for component in self._components:
            if (component.kind, component.name) == (request.kind, request.name):
                self._part = component.open(decode_options(request.options, component.options), self)
                return pb.PartResponse(opened=pb.Opened(traits=self._part.traits))
        raise PluginError(f"there is no {request.kind} named {request.name}")
