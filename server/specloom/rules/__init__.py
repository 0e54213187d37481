"""A folder for each pass. Rules read the model only: no disk, and no asking which format a bundle has."""
