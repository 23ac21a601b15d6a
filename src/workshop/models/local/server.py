"""The model server's process: `python -m workshop.models.local.server FILE FOLDER THREADS CONTEXT`.

It writes its address into FOLDER, and ends when none of the processes listed there is running.
"""

import json
import os
import secrets
import sys
import threading
import time
from pathlib import Path
from typing import Any

import psutil
import xllamacpp

from workshop.models.local import prefixes
from workshop.models.local.files import header
from workshop.models.local.users import has_users
from workshop.processes.ports import LOOPBACK

MAX_REPLY_TOKENS = 512
"""A small model sometimes repeats one sentence until it is stopped, at a few tokens a second."""
PROMPT_CACHE_MIB = 400


def parameters(file: Path, threads: int, context: int) -> Any:
    params = xllamacpp.CommonParams()
    params.model.path = str(file)
    params.hostnames, params.port, params.ui = [LOOPBACK], 0, False
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    # No mmap: llama.cpp repacks the weights, so a mapped file would be in memory twice.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    params.n_ctx, params.n_predict = context, MAX_REPLY_TOKENS
    params.sampling.temp = 0
    # One request at a time. The agents take turns, and each finds its prefix in the prompt cache.
    params.n_parallel, params.cache_ram_mib = 1, PROMPT_CACHE_MIB
    params.cache_prompt = True
    # Thinking can avoid a wrong call, but makes each reply many times longer on a processor.
    params.enable_reasoning = 0
    params.default_template_kwargs = {"enable_thinking": "false"}
    if b"smollm3" in header(file):
        params.chat_template = Path(__file__).with_name("smollm3.jinja").read_text("utf-8")
        # After its answer, the model sometimes goes on to imitate these parts of the template.
        params.antiprompt = ["</think>", "\nRequest:"]
    return params


def _end_when_unused(folder: Path) -> None:
    while has_users(folder):
        time.sleep(0.5)
    # A normal exit would wait for the reply that is being written. On Windows even `os._exit` runs
    # llama.cpp's clean-up code.
    psutil.Process().kill()


def main(file: Path, folder: Path, threads: int, context: int) -> None:
    watcher = threading.Thread(target=_end_when_unused, args=(folder,), daemon=True)
    watcher.start()
    params, key = parameters(file, threads, context), secrets.token_urlsafe()
    params.api_keys = [key]  # other users and web pages can reach loopback too
    saved, about = folder / prefixes.FOLDER, file.stat()
    prefixes.prepare_folder(saved, f"{xllamacpp.__version__} {about.st_size} {about.st_mtime_ns}")
    params.slot_save_path = f"{saved}{os.sep}"
    server = xllamacpp.Server(params)
    with prefixes.client(server.listening_address, key) as client:
        prefixes.restore_all(saved, client)
    started = psutil.Process().create_time()
    address = {"url": server.listening_address, "key": key, "pid": os.getpid(), "started": started}
    (folder / "address.new").write_text(json.dumps(address))
    (folder / "address.new").replace(folder / "address.json")
    watcher.join()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
