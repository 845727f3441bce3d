"""The ways from C back into Python. ctypes would print and drop an exception in a callback, so each
is caught and kept here, stops the call, and is raised once the library has returned."""
from __future__ import annotations

import contextlib
import ctypes
import inspect
import signal
import sys
import threading
import warnings
from typing import Any, Callable, Generator, Iterator, Sequence

from ._library import c, decode, new
from .errors import WeftWarning

_POLL_SECONDS = 0.1  # between looks for Ctrl-C, each of which waits for the interpreter's lock
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM")
            if hasattr(signal, name)]

_Poll = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p)
_Listener = ctypes.CFUNCTYPE(None, ctypes.c_ssize_t, ctypes.c_char_p)

_thread = threading.local()


def is_calling_back() -> bool:
    """Whether this thread is within a function of the user's that the library called."""
    return getattr(_thread, "calling_back", False)


class Messages:
    """Gathers what the library says through a callback of (user, text).

    The callback is list.insert, with the end for its place. That runs no Python code, so no signal
    can break into it.
    """
    user = sys.maxsize

    def __init__(self) -> None:
        self.texts: list[bytes] = []
        self.callback = _Listener(self.texts.insert)


def warn(texts: list[bytes]) -> None:
    """Gives them as warnings of the line that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for text in texts:
        warnings.warn(decode(text), WeftWarning, stacklevel=level)


def _poll(failures: list[BaseException],
          stops: list[threading.Event]) -> Generator[bool, Any, None]:
    """A signal's handler runs as soon as any Python code does. A function would be left before its
    `try` began, where a generator resumes within it."""
    while True:
        try:
            while True:
                yield bool(failures) or any(map(threading.Event.is_set, stops))
        except GeneratorExit:
            return
        except BaseException as failure:
            failures.append(failure)


class Watch:
    """Lets signals and failed callbacks cancel a call. Give the library `cancel` and `throttle`."""
    cancel = ctypes.cast(c.shared.weft_throttled_cancel, ctypes.c_void_p)

    def __init__(self) -> None:
        self.failures: list[BaseException] = []
        self.stops: list[threading.Event] = []  # any that is set cancels too
        poll = _poll(self.failures, self.stops)
        next(poll)
        self.throttle = new("weft_throttle", cancel=_Poll(poll.send), interval=_POLL_SECONDS)

    def fail(self, failure: BaseException) -> None:
        self.failures.append(failure)
        self.throttle.next_time = 0


class UserFunction:
    """A function of the user's as a C callback. Copies of a world share it."""

    def __init__(self, signature: Any, function: Callable[..., None]) -> None:
        watches: set[Watch] = set()  # of the calls that are under way

        def call(*arguments: Any) -> None:
            was_calling_back = is_calling_back()
            try:
                _thread.calling_back = True
                if not all(watch.failures for watch in list(watches)):
                    function(*arguments)
            except BaseException as failure:
                for watch in list(watches):
                    watch.fail(failure)
            finally:
                _thread.calling_back = was_calling_back

        self.watches = watches
        self.callback = signature(call)


@contextlib.contextmanager
def watching(functions: Sequence[UserFunction], watch: Watch) -> Iterator[None]:
    """Meanwhile `watch` gets what these functions raise."""
    try:
        for function in functions:
            function.watches.add(watch)
        yield
    finally:
        for function in functions:
            function.watches.discard(watch)


@contextlib.contextmanager
def catching_signals(watch: Watch) -> Iterator[None]:
    """Meanwhile `watch` gets what their handlers raise, which a callback could lose."""
    handlers: dict[int, Any] = {}

    def handle(number: int, frame: Any) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as failure:
            if watch.failures and is_calling_back():  # again: that function may never return
                raise
            watch.fail(failure)

    try:
        for number in _SIGNALS if threading.current_thread() is threading.main_thread() else []:
            if callable(signal.getsignal(number)):
                handlers[number] = signal.getsignal(number)
                signal.signal(number, handle)
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
