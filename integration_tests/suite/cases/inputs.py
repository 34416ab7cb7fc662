"""Tables as people and spreadsheets really save them."""

from cases.case import FAIL, PASS, REFUSE, Case, expect, mock, source

FILES = {}

HEADER = "id,status,amount,day\n"
BODY = "1,paid,1234.5,2024-03-25\n2,,7,2024-04-03\n"
CLEAN = HEADER + BODY
ROWS = [
    {"id": 1, "status": "paid", "amount": 1234.5, "day": "2024-03-25"},
    {"id": 2, "status": None, "amount": 7, "day": "2024-04-03"},
]

SAME_AS_CLEAN = {
    "a20_clean": CLEAN,
    "a20_bom": "\ufeff" + CLEAN,
    "a20_crlf": CLEAN.replace("\n", "\r\n"),
    "a20_cr": CLEAN.replace("\n", "\r"),
    "a20_blank_lines": "\n" + CLEAN.replace("\n", "\n  \n\n"),
    "a20_no_last_newline": CLEAN.strip(),
    "a20_padded": CLEAN.replace(",", " ,  "),
    "a20_upper_header": HEADER.upper() + BODY,
    "a20_semicolons": CLEAN.replace(",", ";"),
    "a20_tabs": CLEAN.replace(",", "\t"),
    "a20_pipes": CLEAN.replace(",", "|"),
    "a20_trailing_commas": CLEAN.replace("\n", ",,\n"),
    "a20_quoted": '"id","status","amount","day"\n"1","paid","1234.5","2024-03-25"\n"2",,"7","2024-04-03"\n',
    "a21_title": "Orders, March 2024\n\n" + CLEAN,
    "a21_padded_title": "Orders,,,\n,,,\n" + CLEAN,
    "a21_day_first": CLEAN.replace("2024-03-25", "25/03/2024").replace("2024-04-03", "03/04/2024"),
    "a21_month_first": CLEAN.replace("2024-03-25", "3/25/2024").replace(
        "2024-04-03", "4/3/2024 0:00"
    ),
    "a21_month_names": CLEAN.replace("2024-03-25", '"Mar 25, 2024"').replace(
        "2024-04-03", "3 April 2024"
    ),
    "a21_decimal_comma": CLEAN.replace(",", ";").replace("1234.5", "1234,5"),
    "a21_grouped": CLEAN.replace("1234.5", '"1,234.50"'),
    "a21_grouped_by_points": CLEAN.replace(",", ";").replace("1234.5", "1.234,50"),
}

REFUSED = {
    "a21_either_order": (CLEAN.replace("2024-03-25", "03/04/2024"), "line 2", "day or the month"),
    "a21_either_comma": (
        CLEAN.replace(",7,", ',"1,234",').replace(".5", ""),
        "line 3",
        "thousands",
    ),
    "a21_either_point": ("amount;id\n1,5;1\n\n1.234;2\n", "line 4", "thousands"),
    "a21_bare_comma": (CLEAN.replace("1234.5", "1234,5"), "line 2", "5 cells"),
    "a21_blank_row": (CLEAN + ",,,\n", "line 4", "every cell is empty"),
    "a21_after_long_cell": (HEADER + '1,"a\nb",1,\nx,,1,\n', "line 4", "does not fit"),
    "a21_nameless_column": ("id,\n1,2\n", "line 1", "no name"),
    "a21_empty": ("\n", "is empty"),
}


def fixture(name, text):
    return {f"seeds/fixtures/saved/{name}_file.csv": text.encode()}


CASES = [
    *(
        Case(
            name,
            PASS,
            "all_orders",
            mock("orders", fixture=f"{name}_file") + expect(rows=ROWS),
            files=fixture(name, text),
        )
        for name, text in SAME_AS_CLEAN.items()
    ),
    *(
        Case(
            f"{name}_expected",
            PASS,
            "all_orders",
            mock("orders", rows=ROWS) + expect(fixture=f"{name}_file"),
            files=fixture(name, text),
        )
        for name, text in SAME_AS_CLEAN.items()
        if name.startswith("a21")
    ),
    *(
        Case(
            name,
            REFUSE,
            "all_orders",
            mock("orders", fixture=f"{name}_file") + expect(rows=ROWS),
            (f"{name}_file.csv", *says),
            files=fixture(name, text),
        )
        for name, (text, *says) in REFUSED.items()
    ),
    Case(
        "a20_red",
        FAIL,
        "all_orders",
        mock("orders", fixture="a20_red_file") + expect(rows=ROWS[:1]),
        files=fixture("a20_red", CLEAN),
    ),
    Case(
        "a20_markdown",
        PASS,
        "all_orders",
        mock("orders", "| id | status |\n|----|--------|\n| 1  | a, b   |\n|    |        |")
        + expect(rows=[{"id": 1, "status": "a, b"}, {}]),
    ),
    Case(
        "a21_title_unknown_columns",
        REFUSE,
        "select * from {{ source('raw', 'other') }}",
        source("other", fixture="a21_padded_title_file") + expect(rows=ROWS),
        ("line 1", "looks like a title"),
        files=fixture("a21_padded_title", SAME_AS_CLEAN["a21_padded_title"]),
    ),
    Case(
        "a21_date_unknown_type",
        REFUSE,
        "a21_title_unknown_columns",
        source("other", "day\n25/03/2024") + expect(rows=ROWS),
        "text or a date",
    ),
    Case(
        "recorded_types",
        PASS,
        "select length(zip) as n, extra from {{ source('raw', 'other') }}",
        source("other", fixture="zips") + expect("n,extra\n3,"),
        files={
            "seeds/fixtures/zips.csv": "zip\n100\n",
            "seeds/fixtures/zips.yml": {
                "seeds": [
                    {
                        "name": "zips",
                        "config": {"column_types": {"zip": "varchar(9)", "extra": "date"}},
                    }
                ]
            },
        },
    ),
    Case(
        "a15_recorded_name",
        REFUSE,
        "a14_no_source_table",
        mock("stg_events", fixture="old_events") + expect(rows=ROWS),
        "does not have",
        files={
            "seeds/fixtures/old_events.csv": "id\n1\n",
            "seeds/fixtures/old_events.yml": {
                "seeds": [{"name": "old_events", "config": {"column_types": {"id": "integer"}}}]
            },
        },
    ),
]
