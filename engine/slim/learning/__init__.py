"""Nets that learn: universal search, bias shifts and PowerPlay."""
