"""The frozen word table: distilled from a teacher, trained by word2vec, or read."""
