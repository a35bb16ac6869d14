"""For each method, settings under which it ends within a second or two, and yet yields several times."""

QUICK = {
    "search": {"target": "fizz", "max_length": 10, "keep": 30},
    "tree": {"target": "count", "length": 6},
    "sample": {"target": "count", "runs": 700_000, "keep": 40},
    "adapt": {"tasks": "count, odd", "runs": 100_000, "seeds": 2},
    "grow": {"target": "1,4,9,16,25,36", "rounds": 3},
    "predict": {"sequence": "1,2,4", "rounds": 2},
    "slim search": {"task": "multiplexer"},
    "slim climb": {"task": "xor", "rounds": 3},
    "slim powerplay": {"tasks": 8},
    "slim bias": {"tasks": "and, nand"},
    "slim wires": {"layouts": 1, "subtasks": 2, "rounds": 2},
    "slim scale": {"neurons": 5000},
    "lab gradient": {"most_examples": 5, "epochs": 50, "seeds": 2},
    "lab occam": {"samples": 20, "seeds": 1},
    "lab kraft": {"length": 3, "bits": 2, "longest": 7},
    "lab regret": {"length": 20, "duel": 4, "cells": 6},
    "lab adversary": {"length": 12, "cells": 6, "seeds": 2},
    "lab learning-coefficient": {"largest": 256, "seeds": 2},
    "lab pac-bayes": {"largest": 16, "seeds": 2},
    "lab parity": {"k": 2, "largest": 12, "trials": 2, "steps": 300, "width": 16},
    "lab circuit-prior": {"largest": 12, "widest": 64, "trajectories": 10, "seeds": 1},
    "lab hierarchy": {"levels": 2, "most_samples": 256, "steps": 20, "seeds": 2},
    "lab depth": {"deepest": 3, "most_samples": 256, "steps": 20, "seeds": 2},
    "lab random-labels": {"samples": 32, "width": 4, "steps": 20, "seeds": 2},
    "lab function-map": {"inputs": 3, "nets": 2000, "programs": 100_000, "seeds": 2},
    "lab grokking": {"modulus": 7, "width": 8, "steps": 40, "seeds": 3},
    "lab library": {"tasks": "position; 1,1,2,2,3,3,4,4", "others": "count", "longest": 10, "counted": 6},
    "lab invariance": {"targets": "count, position", "terms": 2, "highest": 1, "longest": 8},
    "lab oeis": {"sequences": "2,4,6,8", "seeds": 1},
    "lab search-cost": {"largest": 8, "largest_control": 2, "examples": 10, "seeds": 2},
    "lab wires": {"layouts": 1, "subtasks": 2, "rounds": 1},
    "lab label-noise": {"rows": 40, "levels": 2, "rounds": 1, "steps": 10, "seeds": 1},
    "lab prefix-code": {"episodes": 60, "seeds": 2},
    "lab trace-changes": {"largest": 8, "largest_control": 8, "mended": 20, "seeds": 1},
}


def quick_settings(method):
    return QUICK[method.command]
