import pytest

from specloom.matching.index import Index, containment, index_of, similarity
from specloom.matching.terms import language_of, terms


@pytest.mark.parametrize(
    ("texts", "query"),
    [
        (["The kiosk prints a receipt", "The kiosk locks an account after failures"], "Add account locking"),
        (["O sistema deve imprimir um recibo", "O sistema deve bloquear uma sessão"], "Bloqueio de sessão: bloqueada"),
        (["El sistema debe imprimir los recibos", "El sistema debe bloquear las cuentas"], "Cuenta bloqueada"),
        (["系统应打印收据", "登录失败后系统应锁定账户"], "实现账户锁定"),
        (["システムは領収書を印刷する", "システムはアカウントをロックする"], "アカウントロックの実装"),
        (["시스템은 영수증을 인쇄해야 한다", "시스템은 계정을 잠금 처리해야 한다"], "계정 잠금 구현"),
    ],
)
def test_the_text_on_the_same_subject_ranks_first(texts, query):
    assert [match.position for match in Index(texts).best(query, 2)] == [1]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("WHEN o usuário não tem uma sessão THEN o sistema SHALL recusar", "portuguese"),
        ("Cuando el usuario entra, el sistema debe guardar los datos", "spanish"),
        ("Call os.path on the example.com host", "english"),
        ("系统应打印收据", "english"),
    ],
)
def test_language_is_judged_from_small_words(text, language):
    assert language_of([text]) == language


def test_identifiers_and_paths_are_split_into_words():
    assert set(terms("session store")) < set(terms("SessionStore")) & set(terms("src/session_store.py SessionStore"))


def test_full_width_letters_equal_plain_ones():
    assert terms("ＪＳＯＮ export") == terms("JSON exports")


def test_a_term_in_every_text_weighs_less_than_a_rare_one():
    index = Index(["kiosk ticket", "kiosk refund", "kiosk receipt"])
    assert index.containment("kiosk refund", "refund") > 0.75 > 0.25 > index.containment("kiosk refund", "kiosk")


def test_an_index_of_one_text_still_matches():
    assert Index(["Lock the account"]).scores("locked accounts") == (pytest.approx(1.0),)


def test_texts_without_terms_match_nothing():
    assert Index(["", "the of"]).best("the") == Index([]).best("lock") == []
    assert similarity("", "lock") == containment("", "lock") == 0


def test_containment_has_a_direction_and_similarity_has_none():
    part, whole = "export reports", "Export the monthly report as a spreadsheet"
    assert containment(part, whole) == 1 > containment(whole, part)
    assert 0 < similarity(part, whole) == similarity(whole, part) < 1


def test_equal_texts_share_an_index():
    assert index_of(["a lock", "a key"]) is index_of(iter(["a lock", "a key"]))
