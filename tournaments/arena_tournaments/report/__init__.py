"""Scenes and replays as HTML, and the self-contained reports that are made of them."""
