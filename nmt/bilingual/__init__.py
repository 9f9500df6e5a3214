"""Files that hold texts beside their translations: glossaries, translation memories, and the tables of corpora."""
