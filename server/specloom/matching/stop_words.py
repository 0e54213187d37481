"""Words that say nothing about what a text is about. Accents are folded away, as they are in the text."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENGLISH = _words(
    """a about after all also an and any are as at be because been before being between both but by can could do does
    each eg either else etc every for from given had has have how i ie if in into is it its may might more must my no
    nor not of on once only onto or other our over per shall should so some such than that the their them then there
    these they this those through to under until upon us via want was we were what when whenever where whether which
    while who whose will with within without would you your"""
)
_PORTUGUESE = _words(
    """a ao aos apos as ate cada com como da dado das de deve devem devera deverao do dos e ela ele em enquanto entao
    entre essa esse esta estao este eu foi for isso mais mas na nao nas no nos o onde os ou para pela pelo pode por
    quando que quero sao se seja sem ser seu seus sobre sua suas tambem tem todas todos um uma"""
)
_SPANISH = _words(
    """a al cada como con cuando dado de debe deben debera deberan del desde donde e el ella en entonces entre es esa
    ese esta estan este hasta la las le lo los mas mientras no o para pero por puede que quiero se sea ser si sin
    sobre son su sus tambien tiene todas todos tras un una y"""
)

# Specs in other languages keep English keywords (WHEN, SHALL), so those are dropped everywhere.
STOP_WORDS = {"english": _ENGLISH, "portuguese": _ENGLISH | _PORTUGUESE, "spanish": _ENGLISH | _SPANISH}
# Words that give a language away. Those that English uses too (`com`, `os`, `no`) would mislead.
_SHARED = _words("a as com con de del do e el em en es eu for la no o os se si sin son y")
TELLING_WORDS = {
    "english": _ENGLISH - _PORTUGUESE - _SPANISH - _words("given if must shall should then when where while"),
    "portuguese": _PORTUGUESE - _SHARED,
    "spanish": _SPANISH - _SHARED,
}

# Words that any spec uses, whatever it is about. They help to rank, but prove nothing alone.
FILLER = """
    able ability add allow app application basic build code create develop enable ensure existing feature functionality
    implement implementation include integrate integration make need new provide require requirement set support system
    task up use user write
    adicionar agregar añadir crear criar implementar permitir sistema soporte suporte tarea tarefa usuario usuário
    系统 用户 实现 支持 功能 添加 新增 提供 システム ユーザー 実装 機能 追加 対応 시스템 사용자 구현 기능 추가 지원
"""
