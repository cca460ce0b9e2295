"""The site: a tournament's pages for a browser, served live or written as a static folder.

Only `options.py` can be imported without the extra `web`.
"""
