"""Errors that a plugin foresees, and how any error travels to the host."""

import traceback
from pathlib import Path

from bolab._proto import plugin_pb2 as pb


class PluginError(Exception):
    """A failure whose message says it all, so the user gets no traceback."""


class OptionError(PluginError):
    """A mistake in one option. Raised by a constructor, it points at the option's line in the YAML file."""

    def __init__(self, option: str, message: str) -> None:
        super().__init__(message)
        self.option = option


class TrialError(PluginError):
    """Raised by a problem for a setting that has no result. The trial fails and the run goes on."""


def encode_failure(error: BaseException) -> pb.Failure:
    if isinstance(error, PluginError):
        return pb.Failure(message=valid_text(str(error)), option=error.option if isinstance(error, OptionError) else "")
    frames = error.__traceback__
    while frames and frames.tb_next and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
        frames = frames.tb_next  # the traceback starts in the plugin's own code
    return pb.Failure(
        message=valid_text("".join(traceback.format_exception_only(error)).strip()),
        trace=valid_text("".join(traceback.format_exception(type(error), error, frames))),
    )


def valid_text(text: str) -> str:
    """Escapes the lone surrogates, as in an undecodable file name, that protobuf refuses."""
    return text.encode(errors="backslashreplace").decode()
