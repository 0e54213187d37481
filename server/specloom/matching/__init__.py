"""Text similarity: TF-IDF on stemmed words and CJK character pairs. It needs no model and no network."""
