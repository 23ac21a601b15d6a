import asyncio
import contextlib
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import JsonOption, print_json, say


def view(
    file: Annotated[Path, typer.Argument(help="A run that was saved, as by `demo --save`.")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free port.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Step through a saved run in the browser, change one thing, and run on from there."""
    from workshop.system.run_viewer import serve_runs
    from workshop.tracing.runs import load_runs

    def announce(url: str) -> None:
        say(f"Open {url} (Ctrl+C stops it)", as_json)
        if as_json:
            print_json({"page": url})
        else:
            webbrowser.open(url)

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve_runs(load_runs(file), file.name, port, announce))
