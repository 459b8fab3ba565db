"""Learning the instances of categories from a few seeds (BioNELL), and relations between them."""
