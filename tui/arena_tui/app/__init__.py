"""The Textual app. `parts` draws scenes without Textual, so that commands can print them too."""
