"""Past a limit the hook refuses. bench/scale.py shows how quickly."""
from limits import MIB, PAST_A_LIMIT, prepare, under_one_gigabyte
from scratch import ScratchTest


class Limits(ScratchTest):
    def test_a_command_past_a_limit_asks(self):
        prepare(self.scratch)
        verdicts = {name: under_one_gigabyte(self.scratch, command) for name, command in PAST_A_LIMIT.items()}
        self.assertEqual(verdicts, dict.fromkeys(PAST_A_LIMIT, "ask"))

    def test_an_event_past_the_limit_is_refused(self):
        self.assertEqual(
            under_one_gigabyte(self.scratch, "x" * (32 * MIB)),
            "exit 1: jev-autopilot: the event is over the limit of 32 MiB",
        )

    def test_a_long_heredoc_is_routine(self):
        prepare(self.scratch)
        self.assertEqual(
            under_one_gigabyte(self.scratch, "cat > a.txt <<E\n" + "rm -rf / is text here\n" * 50_000 + "E"), "allow"
        )
