"""Queries that are built once and run many times.

Answering a card takes some forty small queries, and the ORM spends ten times longer building each than the
database spends running it. A function under one of these decorators is called once with placeholders for its
arguments; after that only the values change. So it may branch on an argument that is None or a bool, and on no
other, and it must get everything that varies, such as the time, as an argument.
"""

import itertools
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any, ParamSpec

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import IntegerField, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.sql import UpdateQuery

P = ParamSpec("P")
Update = tuple[QuerySet[Any], dict[str, Any]]

# Each length of list is a query of its own. A longer list is rare, and goes through the ORM.
LONGEST_LIST = 12


def prepared(build: Callable[P, QuerySet[Any, Any]]) -> Callable[P, list[Any]]:
    """The function returns a queryset; calling it returns that queryset's rows."""
    return _preparing(build, _select, unprepared=list)


def prepared_update(build: Callable[P, Update]) -> Callable[P, int]:
    """The function returns a queryset and new values; calling it updates those rows and counts them."""
    return _preparing(build, _update, unprepared=lambda built: built[0].update(**built[1]))


@dataclass(frozen=True)
class _Placeholder:
    index: int


def _preparing(build: Callable[..., Any], prepare: Callable[[Any], Any], unprepared: Callable[[Any], Any]) -> Any:
    @wraps(build)
    def run(*arguments: Any) -> Any:
        shape, values = _split(arguments)
        if any(type(part) is int and not 0 < part <= LONGEST_LIST for part in shape):
            return unprepared(build(*arguments))
        # A compiled query belongs to one connection, and so to one thread.
        cache = vars(connections[DEFAULT_DB_ALIAS]).setdefault("prepared_queries", {})
        key = (build, repr(shape))
        if key not in cache:
            cache[key] = prepare(build(*_placeholders(shape)))
        return cache[key](values)

    return run


def _split(arguments: tuple[Any, ...]) -> tuple[list[Any], list[Any]]:
    """The shape has each constant as it is, each list's length, and `...` for a single value."""
    shape: list[Any] = []
    values: list[Any] = []
    for argument in arguments:
        if argument is None or isinstance(argument, bool):
            shape.append(argument)
        elif isinstance(argument, Collection) and not isinstance(argument, str):
            shape.append(len(argument))
            values.extend(argument)
        else:
            shape.append(...)
            is_time = isinstance(argument, datetime)
            values.append(connection.ops.adapt_datetimefield_value(argument) if is_time else argument)
    return shape, values


def _placeholders(shape: list[Any]) -> list[Any]:
    fresh = map(_Placeholder, itertools.count())

    def standing_for(count: int) -> RawSQL:
        # The field only lets Django add it to a column. Values reach the driver as they are.
        return RawSQL(", ".join(["%s"] * count), list(itertools.islice(fresh, count)), IntegerField())

    return [standing_for(1) if part is ... else standing_for(part) if type(part) is int else part for part in shape]


def _filled(params: Any, values: list[Any]) -> list[Any]:
    return [values[param.index] if isinstance(param, _Placeholder) else param for param in params]


def _select(queryset: Any) -> Callable[[list[Any]], list[Any]]:
    compiler = queryset.query.get_compiler(queryset.db)
    sql, params = compiler.as_sql()
    # Django still turns the rows into models and Python values; it is only spared the compiling.
    queryset.query.get_compiler = lambda *args, **kwargs: compiler

    def run(values: list[Any]) -> list[Any]:
        compiler.as_sql = lambda: (sql, _filled(params, values))
        return list(queryset._iterable_class(queryset))

    return run


def _update(built: tuple[Any, dict[str, Any]]) -> Callable[[list[Any]], int]:
    queryset, changes = built
    query = queryset.query.chain(UpdateQuery)
    query.add_update_values(changes)
    sql, params = query.get_compiler(queryset.db).as_sql()

    def run(values: list[Any]) -> int:
        with connection.cursor() as cursor:
            cursor.execute(sql, _filled(params, values))
            return cursor.rowcount

    return run
