"""Calls the package's macros without dbt's cost for each call.

For every call of a macro, dbt builds a generator, a Jinja context and a module, and checks each
attribute against its sandbox. That is half the time of a case. Here the same macro code is bound
once to a node's context. The project's own models and macros still go through dbt.
"""

from collections.abc import Callable, MutableMapping
from functools import cache
from typing import Any, override

import jinja2
from dbt_common.clients.jinja import MacroFuzzEnvironment, get_environment
from dbt_common.exceptions.macros import MacroReturn
from dbt_common.utils.jinja import get_dbt_macro_name

from dbt_understudy.dbt_api.package import PACKAGE

#: Names that nothing rebinds, and that nearly every macro looks up.
_CONSTANTS = ("return", "modules", "zip", "dbt_version")
_DICT_ATTRIBUTES = frozenset(dir(dict))


class _Environment(MacroFuzzEnvironment):
    sandboxed = False

    @override
    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict and attribute not in _DICT_ATTRIBUTES and attribute in obj:
            return obj[attribute]
        return jinja2.Environment.getattr(self, obj, attribute)

    getitem = jinja2.Environment.getitem


_ENVIRONMENT = _Environment(
    extensions=list(get_environment().extensions),
    optimized=False,
    bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="understudy-%s.cache"),
)
_ENVIRONMENT.filters = get_environment().filters


@cache
def _template(name: str, code: str) -> jinja2.Template:
    """Jinja keeps it compiled in the user's temporary folder, while the code stays the same."""
    return jinja2.DictLoader({name: code}).load(_ENVIRONMENT, name)


class _Macros:
    """Stands where dbt's `understudy` namespace stood. Each macro is bound at its first use."""

    def __init__(self, definitions: dict[str, Any], context: MutableMapping[str, Any]) -> None:
        self._definitions = definitions
        self._scope = jinja2.runtime.Context(_ENVIRONMENT, context, None, {})  # type: ignore[arg-type]
        self._scope.vars |= _ENVIRONMENT.globals | {name: context[name] for name in _CONSTANTS}
        self._scope.vars[PACKAGE] = self

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in self._definitions:
            raise AttributeError(name)
        list(_template(name, self._definitions[name].macro_sql).root_render_func(self._scope))
        macro = self._scope.vars[get_dbt_macro_name(name)]

        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                return macro(*args, **kwargs)
            except MacroReturn as result:
                return result.value

        setattr(self, name, call)
        return call


def with_direct_macros[C: MutableMapping[str, Any]](context: C, manifest: Any) -> C:
    context[PACKAGE] = _Macros(manifest.get_macros_by_package()[PACKAGE], context)
    return context
