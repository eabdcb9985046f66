"""Tenders, anchors and scores that come as tables."""

from datetime import date

import pytest

from tests.support.tables import saved
from warehouse.errors import Refused

BEC = (
    "Numero da OC,Código Item,Código Unidade Compradora,Descrição Procedimento Compra,Mês Ano Encerramento,"
    "Quantidade de Item,Valor Unitário Referência,Valor Unitário Proposta,Código Fornecedor,Flag Vencedor\n"
    '380141000012010OC00248,1234567,380141,CONVITE,03/2010,5,"1,250","1,125",4740714000197,1\n'
    '380141000012010OC00248,1234567,380141,CONVITE,03/2010,5,"1,250","1,200",-1,0\n'
)
CEIS = (
    '"CADASTRO";"TIPO DE PESSOA";"CPF OU CNPJ DO SANCIONADO";"NOME DO SANCIONADO";"NÚMERO DO PROCESSO";'
    '"DATA INÍCIO SANÇÃO"\r\n"CEIS";"J";"04740714000197";"CONSTRUÇÕES SIMULADAS";"12/2020";"01/02/2021"\r\n'
)


def test_the_bec_extract_has_decimal_commas_months_and_no_item_group(read, tmp_path):
    layout, _, outcome = read("tenders", saved(tmp_path, BEC.encode("cp1252")))
    columns = (
        "item",
        "item_code",
        "item_group",
        "buyer",
        "date",
        "price",
        "reference_price",
        "won",
        "layout",
    )
    assert layout == "bec"
    assert outcome.kept.select(columns).row(0) == (
        "1234567", "1234567", None, "38014100001", date(2010, 3, 1), 1.125, 1.25, True, "bec",
    )  # fmt: skip


def test_a_mapped_role_overrides_the_bec_layout(read, tmp_path):
    *_, outcome = read("tenders", saved(tmp_path, BEC), buyer="Código Unidade Compradora")
    assert set(outcome.kept["buyer"]) == {"380141"}


def test_any_table_is_read_by_its_roles(read, tmp_path):
    text = "Licitação;CNPJ;Situação;Valor\n1;A;SIM;1.234,50\n1;B;NÃO;\n1;1,23457E+13;NÃO;2\n"
    *_, outcome = read("tenders", saved(tmp_path, text), tender="Licitação", won="Situação", price="Valor")
    assert outcome.kept.select("firm", "won", "price").rows() == [("A", True, 1234.5), ("B", False, None)]
    assert "scientific notation" in outcome.reasons[4]


def test_a_source_that_publishes_no_losers_is_refused_with_the_reason(read, tmp_path):
    with pytest.raises(Refused, match="winners only, and only losing bids show which firms always lose"):
        read("tenders", saved(tmp_path, "idCompraItem,niFornecedor\n1,2\n"))


def test_a_sanction_gives_a_case_but_no_period_of_conduct(read, tmp_path):
    layout, _, outcome = read("anchors", saved(tmp_path, CEIS.encode("latin-1")))
    assert layout == "sanctions"
    assert outcome.rows == [("04740714000197", "12/2020", None, None, "CONSTRUÇÕES SIMULADAS")]


def test_a_period_of_conduct_is_inclusive_and_runs_forward(read, tmp_path):
    text = "cnpj,case_id,conduct_start,conduct_end\nA,1,2010,2012\nB,1,2013,2012\n"
    *_, outcome = read("anchors", saved(tmp_path, text))
    assert outcome.rows == [("A", "1", date(2010, 1, 1), date(2012, 12, 31), None)]
    assert outcome.reasons == {3: "conduct_end is before conduct_start"}


def test_each_numeric_column_is_a_screen(read, tmp_path):
    *_, outcome = read("scores", saved(tmp_path, "firm,name,risk,rank\nA,Acme,0.5,\nB,Beta,-1,2\n"))
    assert outcome.rows == [("A", "rank", None), ("A", "risk", 0.5), ("B", "rank", 2), ("B", "risk", -1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [("firm,name\nA,Acme\n", "no column of numbers"), ("firm,frequent_loser\nA,1\n", "the built-in screen")],
)
def test_scores_without_a_screen_of_their_own_are_refused(read, tmp_path, text, message):
    with pytest.raises(Refused, match=message):
        read("scores", saved(tmp_path, text))
