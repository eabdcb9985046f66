"""A step's code version covers what it runs, and no more."""

import pytest

from assets.work.dbt import manifest_json
from warehouse import dbt_source, python_source
from warehouse.code import ROOT
from warehouse.domains import DOMAINS
from warehouse.versions import python_names

MODULES = {
    "main": "from pkg import tools\nfrom pkg.deep import LIMIT\n\ndef run():\n    from pkg.late import late\n"
    "    return tools.used() + LIMIT + late()\n\ndef other():\n    return 10\n",
    "tools": 'def used():\n    """Says."""\n    return 20  # why\n\ndef unused():\n    return 30\n',
    "deep": "BASE = 40\nLIMIT: int = BASE + 1\n",
    "late": "def late():\n    return 50\n",
}
STEPS = {step.name: step for domain in DOMAINS.values() for step in domain.steps}


def source(root, old="", new=""):
    (root / "pkg").mkdir(parents=True)
    for name, text in MODULES.items():
        (root / "pkg" / f"{name}.py").write_text(text.replace(old, new))
    return python_source.source_of([("pkg.main", "run")], root, ("pkg",))


@pytest.mark.parametrize(
    ("old", "matters"),
    [("20", True), ("40", True), ("50", True), ("10", False), ("30", False), ("why", False), ("Says", False)],
)
def test_only_code_that_is_reached_counts(tmp_path, old, matters):
    assert (source(tmp_path / "a") != source(tmp_path / "b", old, "99")) == matters


def test_an_audit_covers_its_runner_and_statistics_but_no_other_audit_or_sentence():
    text = "\n".join(
        python_source.source_of(python_names(STEPS["mev_day_pairs"]), ROOT, ("analytics", "assets.work"))
    )
    assert all(
        part in text for part in ("assets.work.audit\ndef audit(", "analytics.dependence.correlation\n")
    )
    assert not any(
        part in text for part in ("analytics.theory", "analytics.audits.procurement", "def sentences(")
    )


@pytest.mark.parametrize(
    "step", [step for step in STEPS.values() if step.kind == "build"], ids=lambda s: s.name
)
def test_a_build_covers_every_macro_that_dbt_finds_it_to_call(step):
    manifest, text = manifest_json(), "\n".join(dbt_source.source_of(step))
    wanted = [manifest["nodes"][f"model.bidaudit.{model}"] for model in dbt_source.models_of(step)]
    for node in wanted:
        macros = [manifest["macros"][name] for name in node["depends_on"]["macros"] if ".bidaudit." in name]
        assert [macro["name"] for macro in macros if f"macro {macro['name']}(" not in text] == []
        wanted += macros
    assert "test grain(" in text
