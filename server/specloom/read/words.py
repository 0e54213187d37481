"""The words that several readers and rules look for. Each list is part of a pattern, so a use can add its own."""

from specloom.model import State

DENIAL = (
    r"\b(?:no|not|never|neither|nor|none|cannot|without|instead of|rather than"
    r"|não|sem|nunca|nem|sin|ni|en lugar de|em vez de)\b|n't\b|不|无需|无须|禁止|没有|而非"
)
# What people write in a section or cell that has no entry.
NOTHING = r"(?:none|n/?a|nothing|nenhum.?|ningun.?|nada)\b"
EXAMPLE = r"\be\.g\b\.?|\bfor (?:example|instance)|\bsuch as|\bpor e[xj]emplo|\bexamples?:|例如|例えば|例:"
# Labels for a reason, and words that open one.
RATIONALE = (
    r"rationale|reasons?|reasoning|why|justifica\w+|motiv(?:os?|ation|a[cç]\w+)|raz(?:[óo]n(?:es)?|[ãa]o|ões)"
    r"|racional|fundament(?:os?|a[cç]\w+)"
)
BECAUSE = r"because|since|so that|in order to|due to|to avoid|to keep|porque"
ALTERNATIVES = r"alternativ|options\b|rejected\b"
WITHDRAWN = r"deprecat|supersed|reject|obsolet|withdrawn|substitu|reemplaz|rejeit|rechaz|descontinu"
# What is said of an item that the spec has given up.
REMOVED = (
    r"removed|retired|deprecated|withdrawn|superseded|obsolete|dropped|deleted|moved|descoped|cancell?ed"
    r"|(?:removid|eliminad|retirad|descartad)[oa]s?|supprimée?s?|retirée?s?|entfernt|gestrichen|entfällt|rimoss[oaie]"
    r"|(?:удал[её]н|исключ[её]н|отмен[её]н)[аоы]?|видалено|usunięt[oaey]|verwijderd|kaldırıldı|dihapus|đã (?:xóa|bỏ)"
    r"|已?(?:删除|移除|废弃)|已(?:刪除|廢棄|[废廢][除止]|作[废廢]|取消)|移至|(?:削除|廃止)(?:済み?)?|(?:삭제|폐기)됨?"
)
QUESTION_OR_ANSWER = r"(?:[QA]\d{0,3}|Question|Answer|Pregunta|Pergunta|Вопрос|Ответ|[问問答]|質問|回答|질문)[*_ ]*:"
VAGUE = (
    r"(?<![\w-])(?<!fail )(?<!fails )(?:fast|quick(?:ly)?|scalable|intuitive(?:ly)?|robust|user-friendly"
    r"|efficient(?:ly)?|easy|easily|seamless(?:ly)?|performant|reasonabl[ey]|promptly|timely"
    r"|rápid[oa](?:mente)?|intuitiv[oa]|escal[aá]vel|escalable)(?![\w-])"
    r"|快速(?!失败)|高效|直观|易用|高速|使いやすい|빠르게|직관적"
)

# Work that serves no single requirement: as the title of a phase, as a task's first word, and anywhere in a task.
CHORE_PHASE = (
    r"\b(?:set ?up|foundational|polish|checkpoint|cross-cutting|scaffolding|wrap.up)\b"
    r"|\bfinal (?:checkpoint|validation|verification|testing|review)\b"
    r"|初始化|准备|基础设施|收尾|打磨|检查点|セットアップ|チェックポイント|설정|마무리|configura[cç]|pulido|polimento"
    r"|準備|基礎[設建]|檢查點|настройк|подготовк|полировк|контрольн"
)
CHORE_VERB = (
    r"(?:(?:re-?)?run|verify|validate|confirm|check|review|smoke|manual(?:ly)?|lint|format|commit|archive|release)\b"
    r"|运行|验证|确认|運行|驗證|確認|запустить|проверить|убедиться"
)
CHORE_WORK = (
    r"\b(?:set ?up|scaffold\w*|bootstrap|initiali[sz]e|install|dependenc\w+|(?:py|vi)?test(?:s|ing|es?)?|verify|lint\w*"
    r"|validate|docs?|document\w*|readme|changelog|refactor\w*|clean ?up|polish|review|release|deploy\w*|bump|ci|merge"
    r"|checkpoint|commit|pull request|pr|qa|run|confirm"
    r"|typos?|pruebas?|todo|compiles?|errors|warnings|changeset|guide|suite|prove|branch|stage|\w*fmt)\b"
    r"|测试|验证|文档|检查|提交|テスト|検証|確認|ドキュメント|테스트|문서|검증"
    r"|測試|驗證|文檔|檢查|[注註][释釋解]|部署|安[装裝]|發[佈布]版|[审審]查|\.md\b"
    r"|\b(?:тест|протестир|провер[ик]|убедит|документаци|задокументир|настро[ий]|установить|зависимост|рефактор|линт|ревью"
    r"|релиз|депло|разв[её]рт|коммит|запустить)"
)

# That one task needs another: a verb, a label, and words that say so only of a task that ends their clause.
DEPENDS_ON = r"(?<!not )(?<!never )(?<![^\W_])(?:depends[ -]on|blocked by|depende de)\b"
DEPENDENCIES = r"(?<!no )(?<![^\W_])(?:dependenc(?:y|ies)|prerequisites?)\b"
AFTER = r"(?<!not )\b(?:after|requires|needs)\b"
CLAUSE_END = r" *(?:$|[).,;—–|\]]|(?:is|are|has|have|lands|completes)\b)"
ALREADY = r"\balready\b[^,;()]*$"  # Before "after", it tells of how things stand.

# What is done to a file, in the form that a plan's orders take.
CREATES = r"create|add|new|write|generate|scaffold|introduce"
CHANGES = r"modify|edit|update|change|extend|refactor|patch|fix"
REMOVES = r"deletes?|removes?"
# Written before a task's ID: `SKIP: T003`.
SKIPPED_LABEL = r"(?i:skip(?:ped)?|cancell?ed|dropped|won'?t ?(?:do|fix)|n/a)"
STATE_LABEL = (
    rf"\(?(?:{SKIPPED_LABEL}|(?i:done|completed?|todo|wip|blocked|deferred|optional|manual|new))"
    rf"[*_]{{0,2}}(?:[:)]| [—–-])"
    r"|SKIP(?:PED)? |DONE |DEFERRED |BLOCKED "
)
STATES = {State.DONE: r"done|completed?", State.IN_PROGRESS: r"in.?progress|wip", State.SKIPPED: r"skipped"}
