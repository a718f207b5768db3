"""Keeping an exception in a method that Qt calls from bringing the process down."""

from collections.abc import Callable
from functools import wraps
from inspect import isfunction, ismethoddescriptor
from typing import TypeVar

C = TypeVar("C", bound=type)


def _caught_once(method: Callable[..., object]) -> Callable[..., object]:
    @wraps(method)
    def call(*arguments: object) -> object:
        try:
            return method(*arguments)
        except Exception:
            raise

    return call


def overrides_qt(cls: C) -> C:
    """For every class that overrides one of Qt's methods.

    Python 3.11 builds an exception such as IndexError only once something catches it, and
    PySide 6.9 segfaults on one that is still unbuilt. Catching and raising it again builds it.
    """
    for name, method in list(vars(cls).items()):
        is_qt = any(ismethoddescriptor(vars(base).get(name)) for base in cls.__mro__[1:])
        if isfunction(method) and is_qt and not name.startswith("_"):
            setattr(cls, name, _caught_once(method))
    return cls
