"""The rules that any format gets. They read the model only: no disk, and no asking which format a bundle has."""
