"""One resolver per language: an import in, the file or package that it means out."""
