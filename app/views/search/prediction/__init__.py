"""The Predict view and its pictures."""
