"""The Labs view."""
