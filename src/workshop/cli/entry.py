"""The `workshop` command's entry point.

An update that was killed can leave a clone with half of each version of this package. So it is
finished here, before the rest of the package is imported.
"""

import sys

from workshop.course import transaction
from workshop.errors import WorkshopError
from workshop.paths import course_folder


def main() -> None:
    if transaction.is_unfinished(folder := course_folder()):
        if sys.argv[1:] == ["update"]:
            # A pipe on Windows may have an encoding that lacks a letter of the report.
            sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
            try:
                return transaction.finish(folder, print)
            except (WorkshopError, OSError) as error:
                sys.exit(f"Error: {error}")
        print("An update was interrupted. Run `workshop update` to finish it.", file=sys.stderr)
    from workshop.cli.main import main as run_command

    run_command()
