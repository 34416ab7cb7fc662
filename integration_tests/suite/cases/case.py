"""How a case is written. Its name starts with its kind, as `CONTRIBUTING.md` lists them."""

import textwrap
from dataclasses import dataclass, field

PASS, FAIL, REFUSE = "pass", "fail", "error"

# Type names that the models of the cases use, as each warehouse spells them.
TEXT = "{{ dbt.type_string() }}"
INT = "{{ dbt.type_int() }}"
DOUBLE = "{{ type_double() }}"
MONEY = "{{ type_money() }}"
TIMESTAMP = "{{ type_naive_timestamp() }}"


@dataclass(frozen=True)
class Case:
    name: str
    verdict: str
    #: The subject's code, saved as a model of the case's name; or the name of a shared model.
    subject: str | None
    body: str
    #: Texts that the report or the error must hold.
    says: tuple[str, ...] | str = ()
    #: Further arguments of `unit_test`, as Jinja.
    arguments: str = ""
    files: dict = field(default_factory=dict)
    #: The engines that have the SQL or the type in question; all if empty.
    only: tuple[str, ...] = ()

    @property
    def test_name(self):
        return f"test_{self.name}"

    def project_files(self):
        is_code = self.subject and " " in self.subject
        files = {f"models/{self.name}.sql": self.subject} if is_code else {}
        arguments = [repr(self.name if is_code else self.subject), "'the description'"]
        opening = ", ".join(filter(None, [*arguments, self.arguments]))
        test = f"{{% call understudy.unit_test({opening}) %}}\n{self.body}\n{{% endcall %}}\n"
        test = test if self.subject else self.body
        return files | {f"tests/{self.test_name}.sql": test.encode()} | self.files

    def check(self, outcome, fold=str):
        """`fold` hides the letter case of names, for an engine that changes it."""
        assert outcome.status == self.verdict, outcome.text
        for text in [self.says] if isinstance(self.says, str) else self.says:
            assert fold(text) in fold(outcome.text), outcome.text


def call(macro, *arguments, **named):
    """One macro call. A last argument with a line break in it is the call's block."""
    has_block = bool(arguments) and "\n" in arguments[-1]
    written = [*map(repr, arguments[: -1 if has_block else None])]
    written += [f"{name}={value!r}" for name, value in named.items()]
    text = f"understudy.{macro}({', '.join(written)})"
    if not has_block:
        return f"{{{{ {text} }}}}\n"
    return f"{{% call {text} %}}\n{textwrap.dedent(arguments[-1])}\n{{% endcall %}}\n"


def mock(*arguments, **named):
    return call("mock_ref", *arguments, **named)


def source(*arguments, **named):
    return call("mock_source", "raw", *arguments, **named)


def held(*arguments, **named):
    return call("mock_this", *arguments, **named)


def expect(*arguments, **named):
    return call("expect_rows", *arguments, **named)


NO_ROWS = call("expect_no_rows")


def typed(**columns):
    """A model with these columns and no inputs. It is never built."""
    return "select " + ", ".join(f"cast(null as {t}) as {n}" for n, t in columns.items())


def red_and_green(name, subject, mocks, right, wrong, says=(), **settings):
    """The same case twice: with the right expectation, and with one that must go red."""
    return [
        Case(name, PASS, subject, mocks + right, **settings),
        Case(
            f"{name}_red",
            FAIL,
            name if " " in subject else subject,
            mocks + wrong,
            says,
            **settings,
        ),
    ]
