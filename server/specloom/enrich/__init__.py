"""Steps that add to a bundle of any format after it is read. A module here that defines `ENRICHER` is picked up."""
