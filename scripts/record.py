#!/usr/bin/env python3
"""Record the README's animation from a real workbench and a real run.

    make build && scripts/record.py docs/demo.gif

It summarizes and trains on the built-in sample, in a home of its own, and takes
about as long as --minutes. Needs tmux, and what screenshot.py needs.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image
from screenshot import ESCAPE, render

REINS = Path(__file__).resolve().parent.parent / "bin" / "reins"
COLUMNS, ROWS, FONT_SIZE = 116, 32, 14
# Only bounds a failure, which a first download must not look like.
PATIENCE_SECONDS = 900


class Film:
    """A workbench in a tmux server of its own, and the screens seen in it."""

    def __init__(self, home: str) -> None:
        self.socket = str(Path(home) / "tmux")
        self.environment = {**os.environ, "REINS_HOME": home}
        self.screens: list[str] = []
        self.seconds: list[float] = []
        size = ("-x", str(COLUMNS), "-y", str(ROWS))
        colour = ("env", "-u", "NO_COLOR", "TMUX=", "TERM=xterm-256color", "COLORTERM=truecolor")
        self.tmux("new-session", "-d", *size, *colour, str(REINS))

    def run(self, *command: str) -> str:
        return subprocess.run(
            command, env=self.environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def tmux(self, *arguments: str) -> str:
        return self.run("tmux", "-u", "-f", os.devnull, "-S", self.socket, *arguments)

    def look(self) -> str:
        return self.tmux("capture-pane", "-e", "-p")

    def hold(self, seconds: float, screen: str = "") -> None:
        """Show the screen as it is now for so long."""
        screen = screen or self.look()
        if self.screens and self.screens[-1] == screen:
            self.seconds[-1] += seconds
        else:
            self.screens.append(screen)
            self.seconds.append(seconds)

    def press(self, *keys: str, hold: float = 0.0) -> None:
        for key in keys:
            self.tmux("send-keys", key)
            time.sleep(0.3)
            if hold:
                self.hold(hold)

    def until(self, pattern: str, every: float = 0.25, shown: float = 0.0) -> None:
        """Wait for a pattern, showing each look meanwhile for so many seconds."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not re.search(pattern, ESCAPE.sub("", screen := self.look())):
            if time.monotonic() > deadline:
                sys.exit(f"record.py: {pattern} never came:\n{screen}")
            if shown:
                self.hold(shown, screen)
            time.sleep(every)

    def save(self, path: str) -> None:
        frames = [render(screen, FONT_SIZE, light=False) for screen in self.screens]
        size = (max(frame.width for frame in frames), max(frame.height for frame in frames))
        # One palette for all, so that a frame is stored as its difference from the last.
        sheet = Image.new("RGB", (size[0], size[1] * len(frames)), frames[0].getpixel((0, 0)))
        for i, frame in enumerate(frames):
            sheet.paste(frame, (0, i * size[1]))
        sheet = sheet.quantize(128, Image.Quantize.FASTOCTREE)
        first, *rest = (
            sheet.crop((0, i * size[1], size[0], (i + 1) * size[1])) for i in range(len(frames))
        )
        durations = [round(1000 * seconds) for seconds in self.seconds]
        first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


def summarize(film: Film) -> None:
    film.until("reference")
    film.hold(1)
    film.press("Down", hold=1)
    film.press("Enter")
    film.until(r"(?s)(R-1 \d.*){4}", shown=0.25)
    film.hold(4)
    film.press("Right", "Right", "Right", hold=1.2)


def train(film: Film, minutes: float) -> None:
    settings = ("--name", "demo", "--minutes", str(minutes), "--reward", "rouge")
    film.run(str(REINS), "train", *settings, "--detach")
    try:
        film.press("4")
        film.until("demo")
        film.press("Enter")
        film.until("CMDP step", every=minutes * 2, shown=0.12)
        film.until("finished", every=minutes, shown=0.16)
    except BaseException:
        film.run(str(REINS), "runs", "stop", "demo")
        raise
    film.hold(2.5)
    film.press("x", hold=1.5)
    film.press("Enter", hold=5)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gif", help="the file to write")
    parser.add_argument("--minutes", type=float, default=6, help="how long the run trains")
    arguments = parser.parse_args()
    # The workbench keeps its place there as it dies, which may be during the clean-up.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        film = Film(home)
        try:
            summarize(film)
            train(film, arguments.minutes)
        finally:
            film.tmux("kill-server")
    film.save(arguments.gif)


if __name__ == "__main__":
    main()
