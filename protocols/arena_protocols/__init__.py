"""What travels between Arena's processes and machines: messages, their codec and channels."""
