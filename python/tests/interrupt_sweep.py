"""Sends Ctrl-C to `optimize` at each place in turn where Python could act on it, and prints the number of places.

It is a program, so that a worker which waits for ever cannot keep the tests from ending.
"""

import itertools
import os
import signal
import sys
import threading
import time

import bolab

WATCHED = ("run.py", "study.py", "interrupts.py", "threading.py", "futures/_base.py", "futures/thread.py")


def interrupt_at(place):
    """Python looks for signals as a function starts, and as one that is written in C returns."""
    count = itertools.count()

    def profile(frame, event, _):
        # Python drops any exception in the callback of a weak reference, as a thread pool has.
        watched = frame.f_code.co_filename.endswith(WATCHED) and frame.f_code.co_name != "weakref_cb"
        if event in ("call", "c_return") and watched and next(count) == place:
            signal.raise_signal(signal.SIGINT)

    sys.setprofile(profile)


def fault_at(place, study, workers):
    """Returns what went wrong, or None if the run ended before that place."""
    evaluated = []
    interrupt_at(place)
    try:
        study.optimize(lambda trial: evaluated.append(trial.number) or time.sleep(0.001) or 1, workers, workers=workers)
    except KeyboardInterrupt:
        pass
    else:
        return None
    finally:
        sys.setprofile(None)
    for thread in threading.enumerate()[1:]:
        thread.join(10)
        if thread.is_alive():
            return "a worker hangs"
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return "the handler was not put back"
    if study.trials("pending"):
        return "a trial is pending"
    if workers > 1 and any(study._request("GET", f"/trials/{n}")["trial"]["state"] != "complete" for n in evaluated):
        return "a result was lost"
    return ""


def main():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    keys = {"parameters": {"x": {"type": "float", "low": 0, "high": 1}}, "objectives": {"y": "minimize"}}
    study = bolab.Study(keys, method={"optimizer": "random"})
    for place in itertools.count():
        if (fault := fault_at(place, study, int(sys.argv[1]))) is None:
            break
        if fault:
            print(f"after Ctrl-C at place {place}, {fault}", file=sys.stderr, flush=True)
            os._exit(1)
    print(place)


if __name__ == "__main__":
    main()
