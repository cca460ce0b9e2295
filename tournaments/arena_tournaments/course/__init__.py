"""Running a course: hand-ins, the class list, remarks on copies, and feedback."""
