"""A project in each language, in which `rules` imports `store` against the spec and so closes a cycle."""

import pytest

from tests.formats.arch.specs import SPEC, spec

TEXT = spec("web → store → rules\n\n`rules` must not import `store`.").replace("shop/", "")
PROJECTS = {
    "python": """
        === pyproject.toml
        === src/shop/__init__.py
        === src/shop/web/views.py
        from shop.store import rows
        === src/shop/store/rows.py
        from ..rules.price import Price
        === src/shop/rules/price.py
        # from shop.store import rows is what not to do
        from shop.store.rows import Rows
        %%^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
        === tests/rules/test_price.py
        from shop.store.rows import Rows
    """,
    "typescript": """
        === tsconfig.json
        {"compilerOptions": {"paths": {"@shop/*": ["./src/*"]}}}
        === src/web/page.tsx
        import { Rows } from "../store";
        export const Page = () => <p>import "../rules"</p>;
        === src/store/index.ts
        export * from "../rules/price.js";
        === src/rules/price.ts
        import {
          Rows,
        } from "@shop/store";
        %%     ^^^^^^^^^^^^^
        === src/rules/price.test.ts
        import "../store";
    """,
    "javascript": """
        === lib/web/page.js
        const store = require("../store");
        === lib/store/index.js
        const price = require("../rules/price");
        === lib/rules/price.mjs
        const store = await import("../store/index.js");
        %%                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^
    """,
    "go": """
        === go.mod
        module example.com/shop
        === internal/web/web.go
        package web
        import "example.com/shop/internal/store"
        === internal/store/store.go
        package store
        import "example.com/shop/internal/rules"
        === internal/rules/rules.go
        package rules
        import (
            "fmt"
            db "example.com/shop/internal/store"
        %%     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
        )
        === internal/rules/rules_test.go
        package rules
        import "example.com/shop/internal/store"
    """,
    "rust": """
        === Cargo.toml
        [package]
        name = "shop"
        === src/main.rs
        mod rules; mod store; mod web;
        === src/web.rs
        use crate::store::Rows;
        === src/store/mod.rs
        use super::rules::price::Price;
        === src/rules.rs
        pub mod price;
        === src/rules/price.rs
        use crate::{rules, store::Rows};
        %%                 ^^^^^^^^^^^
        #[cfg(test)]
        mod tests { use crate::store::Rows; }
    """,
    "java": """
        === src/main/java/com/acme/shop/web/Page.java
        package com.acme.shop.web;
        import com.acme.shop.store.*;
        === src/main/java/com/acme/shop/store/Rows.java
        package com.acme.shop.store;
        public class Rows { com.acme.shop.rules.Price price; }
        === src/main/java/com/acme/shop/rules/Price.java
        package com.acme.shop.rules;
        import com.acme.shop.store.Rows;
        %%^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
        public class Price {}
        === src/test/java/com/acme/shop/rules/PriceTest.java
        import com.acme.shop.store.Rows;
    """,
    "csharp": """
        === src/Shop.Web/Page.cs
        using Shop.Store;
        === src/Shop.Store/Rows.cs
        using Shop.Rules;
        namespace Shop.Store { public class Rows { Price price; } }
        === src/Shop.Rules/Price.cs
        using System;
        using Shop.Store;
        %%^^^^^^^^^^^^^^^
        namespace Shop.Rules;
        public class Price {}
        === src/Shop.Rules.Tests/Check.cs
        using Shop.Store;
    """,
}


@pytest.mark.parametrize("language", PROJECTS)
def test_planted_violation_and_cycle(project, language):
    project.put(SPEC, TEXT)
    (violation,) = project.check("forbidden-import", PROJECTS[language])
    others = [(each.message, each.span) for each in project.findings() if each != violation]
    assert others == [("Import cycle: rules → store → rules", violation.span)]
