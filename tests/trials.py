"""Running one trial of a lab to its end."""


def returned(trial):
    while True:
        try:
            next(trial)
        except StopIteration as stop:
            return stop.value
