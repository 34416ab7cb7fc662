"""Results as JUnit XML, which every CI service reads."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

import click

from dbt_understudy.files import write_all
from dbt_understudy.testing.results import TestResult

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ELEMENTS = {"fail": "failure", "error": "error", "warn": "system-out"}


def write_junit(path: Path, suites: Mapping[str, Sequence[TestResult]]) -> None:
    root = ElementTree.Element("testsuites")
    for name, results in suites.items():
        counts = Counter(result.status for result in results)
        suite = ElementTree.SubElement(
            root,
            "testsuite",
            name=name,
            tests=str(len(results)),
            failures=str(counts["fail"]),
            errors=str(counts["error"]),
            time=f"{sum(result.seconds for result in results):.3f}",
        )
        for result in results:
            about = {"classname": name, "name": result.name, "file": result.path}
            case = ElementTree.SubElement(suite, "testcase", about, time=f"{result.seconds:.3f}")
            if result.status in _ELEMENTS:
                detail = ElementTree.SubElement(case, _ELEMENTS[result.status])
                detail.text = click.unstyle(result.report)
                if result.is_red:
                    detail.set("message", detail.text.partition("\n")[0])
    ElementTree.indent(root)
    xml = ElementTree.tostring(root, encoding="unicode", xml_declaration=True)
    write_all({path: _NOT_XML.sub("\ufffd", xml) + "\n"})
