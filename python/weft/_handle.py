"""Owns one object of the library's, and keeps threads, callbacks and forks from breaking it."""
from __future__ import annotations

import atexit
import contextlib
import ctypes
import os
import threading
import time
import weakref
from typing import Any, Callable, Iterator, Sequence, TypeVar

from ._callbacks import (Messages, UserFunction, Watch, catching_signals, is_calling_back, warn,
                         watching)
from .errors import Error, UsageError, WeftWarning

_handles: set[weakref.ref[Handle]] = set()
_exiting_thread: int | None = None
_EXIT_SECONDS = 5  # how long an exit waits for the calls of other threads to end


class Handle:
    def __init__(self, noun: str, destroy: Callable[[Any], None]) -> None:
        self.address = ctypes.c_void_p()
        self.functions: list[UserFunction] = []  # that the object may call
        self.messages = Messages()
        self.watch = Watch()
        self._noun, self._destroy = noun, destroy
        self._fate = "is closed"
        self._lock = threading.RLock()
        self._is_running = False
        _handles.add(weakref.ref(self, _handles.discard))

    def __del__(self) -> None:
        if self.address:
            self._destroy(self.address)

    def hold(self) -> threading.RLock:
        """The lock to use it under. A callback must not wait for it, since its caller may."""
        if self._is_running and is_calling_back():
            self._refuse_if_running()
        return self._lock

    def _refuse_if_running(self) -> None:
        if self._is_running:
            raise UsageError(f"this {self._noun} cannot be used from within one of its own calls")

    @property
    def pointer(self) -> ctypes.c_void_p:
        """Good while it is held."""
        self._refuse_if_running()
        if not self.address:
            raise UsageError(f"this {self._noun} {self._fate}")
        return self.address

    def read(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Calls function(object, *arguments), which neither warns nor calls back."""
        with self.hold():
            return function(self.pointer, *arguments)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Calls function(object, *arguments), which may do both."""
        with self.hold():
            return self.run(function, self.pointer, *arguments)

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The same for a function that takes it in another place, or makes it."""
        try:
            try:
                self._start()
                if self.functions:
                    with catching_signals(self.watch), watching(self.functions, self.watch):
                        result = function(*arguments)
                else:
                    result = function(*arguments)
            finally:
                self._is_running = False
        except Error as error:
            _conclude([self], error)
        if self.watch.failures or self.messages.texts:
            _conclude([self], None)
        return result

    def _start(self) -> None:
        self._is_running = True
        if _exiting_thread not in (None, threading.get_ident()):
            raise SystemExit  # which ends a thread quietly

    def close(self) -> None:
        with self.hold():
            self._refuse_if_running()
            address, self.address = self.address, ctypes.c_void_p()
            if address:
                self.run(self._destroy, address)

    def abandon(self, fate: str) -> None:
        """Gives the object up without touching it."""
        self.address, self._fate = ctypes.c_void_p(), fate

    def after_fork(self) -> None:
        if self._lock.acquire(blocking=False):
            self._lock.release()
        else:  # by a thread that this process does not have
            self._lock, self._is_running = threading.RLock(), False
            self.abandon("was in use by another thread when this process was forked")


def _conclude(handles: Sequence[Handle], error: Error | None) -> None:
    """Warns, and raises. What a callback or a signal raised is the cause of any other error."""
    failures = [failure for handle in handles for failure in handle.watch.failures]
    failures += [error] if error else []
    texts = [text for handle in handles for text in handle.messages.texts]
    for handle in handles:
        handle.watch.failures.clear()
        handle.messages.texts.clear()
    if not failures:
        return warn(texts)
    with contextlib.suppress(WeftWarning):  # as an error, it would hide the real one
        warn(texts)
    raise failures[0] from failures[0].__cause__


@contextlib.contextmanager
def holding(handles: Sequence[Handle]) -> Iterator[None]:
    """Takes their locks in one order, so that no two threads wait for each other."""
    with contextlib.ExitStack() as stack:
        for handle in sorted(handles, key=id):
            stack.enter_context(handle.hold())
        yield


def run_together(handles: Sequence[Handle],
                 function: Callable[[list[ctypes.c_void_p], Watch], None]) -> None:
    """As Handle.call, for function(objects, watch). That watch has the signals."""
    whole = Handle("batch", lambda nothing: None)
    with holding(handles):
        pointers = [handle.pointer for handle in handles]
        try:
            with catching_signals(whole.watch), contextlib.ExitStack() as stack:
                for handle in handles:
                    if handle.functions:
                        stack.enter_context(watching(handle.functions, handle.watch))
                    stack.callback(setattr, handle, "_is_running", False)
                    handle._start()
                function(pointers, whole.watch)
        except Error as error:
            _conclude([whole, *handles], error)
        _conclude([whole, *handles], None)


def _live_handles() -> list[Handle]:
    """A WeakSet would refuse to be read while another thread adds to it."""
    return [handle for reference in list(_handles) if (handle := reference())]


def _after_fork() -> None:
    for handle in _live_handles():
        handle.after_fork()


@atexit.register
def _stop_other_threads() -> None:
    """A daemon thread's call would go on, and call back into an interpreter that is gone."""
    global _exiting_thread
    _exiting_thread, deadline = threading.get_ident(), time.monotonic() + _EXIT_SECONDS
    running = [handle for handle in _live_handles() if handle._is_running]
    for handle in running:
        handle.watch.fail(SystemExit())
    while any(handle._is_running for handle in running) and time.monotonic() < deadline:
        time.sleep(0.001)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)

_Self = TypeVar("_Self", bound="Resource")


class Resource:
    """What has a handle. It is freed with its last reference, by `close`, or after `with`."""
    _handle: Handle

    def close(self) -> None:
        """Frees it now. Any later use is an error, but for closing it again."""
        self._handle.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
