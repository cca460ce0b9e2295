"""`kalman-plus` predicts the crowd, and explores only where it is in doubt."""
