import os

os.environ["MPLBACKEND"] = "Agg"
# Tests read the output of other processes as UTF-8, which Windows does not write to a pipe unasked.
os.environ["PYTHONIOENCODING"] = "utf-8"


def pytest_configure(config):
    if config.pluginmanager.hasplugin("hypothesispytest"):
        from hypothesis import settings

        settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
        settings.load_profile("seeded")
