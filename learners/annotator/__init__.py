"""The annotator: the one matcher of names in text."""
