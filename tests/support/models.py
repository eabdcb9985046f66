"""Building dbt models straight in DuckDB. That takes a tenth of dbt's time, so each case can have its own market."""

import json
from functools import cache

import duckdb
import jinja2

from warehouse import declared
from warehouse.code import DBT_PROJECT
from warehouse.settings.procurement import ProcurementSettings
from warehouse.task import create_settings


class Models:
    """A procurement market, given as frames of its raw tables. A model is built when it is first referred to."""

    def __init__(self, settings=None, **raw):
        self.con = duckdb.connect()
        self.con.execute("set TimeZone = 'UTC'; create schema raw; create schema run")
        for name in ("tenders", "ocds_releases", "spellings"):
            self.con.execute(f"create table raw.{name} as {declared.tables()[f'raw.{name}'].no_rows}")
        for name, frame in raw.items():
            self.con.register("given", frame)
            self.con.execute(f"insert into raw.{name} by name select 'm' as market, * from given")
        create_settings(self.con, "m", ProcurementSettings(**settings or {}).model_dump(mode="json"))
        self._built = set()

    def rows(self, query):
        """The rows of a query, which names models as dbt does."""
        return self.con.execute(self._rendered(_environment().from_string(query))).fetchall()

    def _ref(self, model):
        if model not in self._built:
            self._built.add(model)
            self.con.execute(f"create table {model} as {self._rendered(_template(model))}")
        return model

    def _rendered(self, template):
        return template.render(ref=self._ref, **vars(_macros().make_module({"ref": self._ref})))


@cache
def _environment():
    environment = jinja2.Environment(extensions=["jinja2.ext.do"])
    environment.globals |= {
        "source": lambda *name: ".".join(name),
        "config": lambda **_: "",
        "tojson": json.dumps,
    }
    return environment


@cache
def _macros():
    paths = [
        *(DBT_PROJECT / "macros" / f"{name}.sql" for name in ("setting", "usual_spellings")),
        *(DBT_PROJECT / "macros" / "procurement").glob("*.sql"),
    ]
    return _environment().from_string("".join(path.read_text() for path in paths))


@cache
def _template(model):
    [path] = (DBT_PROJECT / "models").rglob(f"{model}.sql")
    return _environment().from_string(path.read_text())
