"""How results, ratings, findings and matches show themselves in Jupyter."""
