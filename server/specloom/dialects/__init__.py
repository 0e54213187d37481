"""One reader for each family of formats. A module or package here that defines `DIALECT` is picked up."""
