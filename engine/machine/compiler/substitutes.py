"""Sketches of the functions that every sketch may call, and of the operations that a set may have no primitive for."""

import ast

_SKETCHES = """
def abs(a):
    if a < 0:
        a = -a
    return a

def min(a, b):
    if a > b:
        a = b
    return a

def max(a, b):
    if a < b:
        a = b
    return a

def _sum(a, b):
    return a - (0 - b)

def _difference(a, b):
    return a + b * -1

def _product(a, b):
    product = 0
    while b < 0:
        product -= a
        b += 1
    while b > 0:
        product += a
        b -= 1
    return product

def _quotient(a, b):
    if b < 0:
        a, b = -a, -b
    quotient = 0
    while a < 0:
        a += b
        quotient -= 1
    while a >= b:
        a -= b
        quotient += 1
    return quotient

def _remainder(a, b):
    if b < 0:
        return a - a // b * b
    while a < 0:
        a += b
    while a >= b:
        a -= b
    return a
"""
FUNCTIONS = {each.name: each for each in ast.parse(_SKETCHES).body if isinstance(each, ast.FunctionDef)}
SUBSTITUTES = {"+": "_sum", "-": "_difference", "*": "_product", "//": "_quotient", "%": "_remainder"}
