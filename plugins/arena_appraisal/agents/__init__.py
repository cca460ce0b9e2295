"""The appraisers that come with the arena."""
