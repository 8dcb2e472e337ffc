"""When a run of the benchmark fails."""

LEAST_SHARE = 0.5  # of a ratio's stored figure; less than this is more than noise
MOST_GROWTH = 15  # for an input ten times as large
MOST_IMPORT = 1.5  # against NumPy alone


def ratios(results):
    """Each ratio of a run, by its job, input and peer."""
    return {
        f"{job['job']}, with {draw['setting']}, against {peer}": ratio
        for job in results["jobs"]
        for draw in job["draws"]
        for peer, ratio in draw["ratios"].items()
    }


def failures(results, stored):
    """A new job or input has no stored figure to fall below."""
    before = ratios(stored)
    for name, ratio in ratios(results).items():
        if ratio < LEAST_SHARE * before.get(name, 0):
            yield f"{name}: the ratio fell from {before[name]} to {ratio}"
    for job in results["jobs"]:
        for draw in job["draws"]:
            if draw["most_bytes"] and draw["bytes"] > draw["most_bytes"]:
                yield f"{job['job']}, with {draw['setting']}: {draw['bytes']:,} bytes is too many"
    for name, ratio in results["growth"].items():
        if ratio > MOST_GROWTH:
            yield f"{name}: it takes {ratio} times as long"
    if results.get("import", 0) > MOST_IMPORT:
        yield f"importing takes {results['import']} times as long as NumPy alone"
