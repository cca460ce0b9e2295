"""Who plays whom, and how that is ranked. `format.py` has the contract, and each format a file."""
