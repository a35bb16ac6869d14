"""What the labs experiment on: models, learners and sources of data."""
