"""Which tests are in the quick tier, `pytest -m quick`. It needs nothing but Python."""

SLOW_FIXTURES = {
    *("start_server", "network", "postgres", "browser", "open_release"),
    *("terminal", "piped", "sandbox", "workshop"),
}
# These compile, train or start processes by themselves, play a great many games, or wait.
SLOW_PATHS = (
    *("client/engine/", "client/learning/", "client/worker/", "client/local/check/", "cluster/"),
    *("rosters/test_importing", "rosters/test_members", "test_random_hosts"),
    *("windows/", "test_bot_processes", "test_crashes", "test_examples", "test_large_fields"),
    *("test_operations", "test_simulation", "test_conformance.py", "test_walkthroughs"),
    *("protocol/test_broken_input", "test_perft_vector[standard-0]", "test_the_engine_finds"),
    *("test_check_mentions", "test_a_frozen_node", "test_part_of_a_frame", "test_the_full_check"),
    "bench/",
)
# A little of the slow kinds, so that each package is seen to work from end to end.
SAMPLES = ("test_timing.py", "test_every_message_of_a_real_server_fits_it", "test_a_bracket[")


def is_quick(item):
    if any(sample in f"{item.nodeid}[" for sample in SAMPLES):
        return True
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return not (
        SLOW_FIXTURES.intersection(item.fixturenames)
        or parameters.get("database") == "postgres"
        or any(path in item.nodeid for path in SLOW_PATHS)
    )
