def of_two(kind, metric, rows, skill, **more):
    plain = {"prevalence": 0.5, "scatter": 1, "cut": skill / 2, "rival": "alike", "overlap": 0.5}
    return {"kind": kind, "metric": metric, "rows": rows, "skill": skill} | plain | more


def of_many(kind, metric, rows, classes, skill, **more):
    plain = {"power": 0, "fixed": False, "decline": 0, "mistakes": "even", "rival": "alike"}
    named = {"kind": kind, "metric": metric, "rows": rows, "classes": classes, "skill": skill}
    return named | plain | {"overlap": 0.5} | more
