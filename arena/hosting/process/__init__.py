"""Starting and ending the processes in which agents run."""
