"""Presents a lesson on no screen, takes a picture of every scene, and finds text that could not be read."""
