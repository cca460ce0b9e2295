"""What is to be played, as plain data that any process or machine can carry out."""
