"""Import rules as a document states them, and the code held against them. Architecture specs and audits share it."""
