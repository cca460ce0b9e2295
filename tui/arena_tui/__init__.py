"""What people see of Arena: the command line and the app."""
