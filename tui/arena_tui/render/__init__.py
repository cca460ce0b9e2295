"""Drawing scenes in terminal cells. Nothing here imports Textual, so commands can print them."""
