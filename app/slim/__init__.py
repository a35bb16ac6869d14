"""The SLIM net view."""
