"""One case: its random numbers, and runs of the command that must end well or be refused well."""

import json
import math
import os
import subprocess

SANITIZERS = {
    "ASAN_OPTIONS": "exitcode=99:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "exitcode=99",
}
INFINITIES = {"inf": math.inf, "-inf": -math.inf}
ROUNDING = 1e-15


class Refused(Exception):
    """The command gave status 2 and one line, for a cause that the case allows."""


def agree(value, other, error, relative=ROUNDING):
    apart = abs(value - other)
    allowed = error + relative * min(abs(value), abs(other))
    assert value == other or apart <= allowed, f"{value} and {other} differ by over {allowed:.2g}"


def ordered(low, high, error=0.0, relative=ROUNDING):
    if not low <= high:
        agree(low, high, error, relative)


class Trial:
    def __init__(self, rng, program, folder, timeout):
        self.rng, self.program, self.folder, self.timeout = rng, program, folder, timeout
        self.history = []
        self.missed = None

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def chance(self, share):
        return self.rng.random() < share

    def between(self, low, high):
        """Uniform, but an end itself one time in ten."""
        return self.pick(low, high) if self.chance(0.1) else float(self.rng.uniform(low, high))

    def sized(self, low, high):
        """The same, on a logarithmic scale."""
        return min(max(10 ** self.between(math.log10(low), math.log10(high)), low), high)

    def whole(self, low, high):
        return round(self.sized(low, high))

    def rows(self, *words, refusals=(), **options):
        """An option of None or False is left out. `refusals` are words of the causes allowed."""
        for name, value in options.items():
            flag = "--" + name.replace("_", "-")
            if value is not None and value is not False:
                text = ",".join(map(str, value)) if isinstance(value, list) else value
                words += (flag if value is True else f"{flag}={text}",)
        self.history.append(" ".join(words))
        done = subprocess.run(
            [self.program, *words, "--format=json", "--threads=1"],
            cwd=self.folder,
            env=os.environ | SANITIZERS,
            capture_output=True,
            text=True,
            timeout=self.timeout,
            check=False,
        )
        if done.returncode == 2 and any(cause in done.stderr for cause in refusals):
            assert done.stderr.count("\n") == 1, done.stderr
            raise Refused(done.stderr.strip())
        assert done.returncode in (0, 1), (done.returncode, done.stderr)
        if done.returncode:
            assert done.stderr.startswith("jampa: ")
            self.missed = f"{self.history[-1]}: {done.stderr.strip()}"
        rows = json.loads(done.stdout or "[]")
        assert rows, done.stderr
        return [{key: INFINITIES.get(value, value) for key, value in row.items()} for row in rows]

    def row(self, *words, **options):
        return self.rows(*words, **options)[-1]
