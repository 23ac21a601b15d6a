#!/usr/bin/env bash
# Runs Windows' own Python under Wine, on a copy of this clone: under_wine.sh FOLDER [ARGUMENT...]
# The first run fills FOLDER. It needs wine, wine64, binutils-mingw-w64-x86-64, micromamba, uv and git.
set -euo pipefail
folder=$(realpath -m "$1") && shift
cd "$(dirname "$0")/.."
python="$folder/python" packages="$folder/python/Lib/site-packages" copy="$folder/my café course"
windows_path() { echo "Z:${1//\//\\}"; }
export WINEPREFIX="$folder/prefix" WINEDEBUG=-all
# Microsoft's own C and C++ libraries come with Python. NumPy needs them, and with Wine's imitations
# llama.cpp stalls for minutes before a reply. A crash must not wait for a debugger.
export WINEDLLOVERRIDES="ucrtbase,msvcp140,concrt140,vcomp140,vcruntime140,vcruntime140_1=n,b;winedbg.exe=d"
WINEPATH=$(for part in "" /Scripts /Library/bin; do echo -n "$(windows_path "$python$part");"; done)
export WINEPATH
# Python cannot use this terminal as a Windows console, so it gets pipes.
in_wine() { wine "$@" </dev/null 2>&1 | cat; }

install() {
  rm -rf "$python"
  # Python 3.12 and later call functions that Wine 8 does not have.
  micromamba create -q -y -p "$python" --platform win-64 -c conda-forge python=3.11
  local pip=(uv pip install -q --python-version 3.11 --target "$packages" --no-compile-bytecode)
  "${pip[@]}" --python-platform x86_64-pc-windows-msvc -c constraints.txt -r pyproject.toml --extra local distlib gguf
  # Only the course's metadata is kept. Its code runs from the copy.
  "${pip[@]}" --no-deps . && rm -r "$packages/workshop" "$packages/support_desk"
  printf '%s\n' 'import sys; sys.path.append(sys.prefix + "/../my caf\xe9 course/src")' >"$packages/course.pth"

  in_wine winecfg -v win10
  # Wheels that were built with Rust call ProcessPrng. Wine 8 has only its older name.
  printf '%s\n' "LIBRARY bcryptprimitives.dll" EXPORTS "ProcessPrng = advapi32.SystemFunction036" >"$folder/prng.def"
  x86_64-w64-mingw32-ld --shared -e 0 "$folder/prng.def" -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
  # An install from Linux writes no .exe for a package's commands.
  in_wine "$python/python.exe" -c "
import sys, distlib.scripts, importlib.metadata as installed
maker = distlib.scripts.ScriptMaker(None, sys.prefix + '/Scripts')
maker.make_multiple([f'{e.name} = {e.value}' for e in installed.entry_points(group='console_scripts')])"
}

wanted=$({ cat constraints.txt && declare -f install; } | sha256sum)
[ "$(cat "$folder/installed" 2>/dev/null)" = "$wanted" ] || { install; echo "$wanted" >"$folder/installed"; }
cp scripts/wine_sitecustomize.py "$packages/sitecustomize.py"

# The copy has a space and an accent in its path, and the line endings that a Windows editor saves.
rm -rf "$copy" && mkdir "$copy"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$copy"
find "$copy" -type f \( -name '*.py' -o -name '*.md' -o -name '*.ipynb' -o -name '*.txt' -o -name '*.json*' \) \
  -exec sed -i 's/$/\r/' {} +
cd "$copy"
unset PYTHONDONTWRITEBYTECODE PYTHONUTF8 PYTHONIOENCODING
in_wine "$python/python.exe" "$@"
