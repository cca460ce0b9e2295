"""What a match leaves behind: results, actions, frames and notes."""
