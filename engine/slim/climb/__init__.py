"""Hill-climbing on the connections that episodes consult."""
