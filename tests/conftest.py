import os

os.environ["MPLBACKEND"] = "Agg"


def pytest_configure(config):
    if config.pluginmanager.hasplugin("hypothesispytest"):
        from hypothesis import settings

        settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
        settings.load_profile("seeded")
