"""Small parts of course folders, as earlier releases wrote them.

- `f469ff9.zip`: module 06's core lesson and scripts, in `unsolved/` and `solved/`.
- `f664141.zip`: part of a new course folder, after a failed `chat`, a passed `executor.py`, and
  Ada's joining and leaving a class whose board ran in the same folder.
"""

import shutil
from pathlib import Path


def unpack(release, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"{release}.zip"), folder)
    return folder
