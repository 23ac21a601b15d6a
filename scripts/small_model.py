"""Serve a very small real model with llama.cpp, for tests: uv run scripts/small_model.py [PORT]

Needs `llama-server` and `ollama` on PATH. Ollama is used once, to convert the model to GGUF.
The model is too small to call tools: it tests the wire, and how lessons treat a weak model.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from workshop.processes.ports import available_port

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
GGUF = Path.home() / ".cache/agent-workshop/smollm2-135m.gguf"


def download(folder: Path) -> None:
    for name in FILES:
        url = f"https://huggingface.co/{MODEL}/resolve/main/{name}"
        reply = httpx.get(url, follow_redirects=True, timeout=300).raise_for_status()
        (folder / name).write_bytes(reply.content)


def convert(folder: Path) -> None:
    host = f"127.0.0.1:{available_port()}"
    store = folder / "store"
    env = {**os.environ, "OLLAMA_HOST": host, "OLLAMA_MODELS": str(store), "OLLAMA_NO_CLOUD": "1"}
    (folder / "Modelfile").write_text("FROM .\n")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["ollama", "serve"], env=env, **quiet) as server:
        try:
            for _ in range(60):
                if subprocess.run(["ollama", "list"], env=env, **quiet).returncode == 0:
                    break
                time.sleep(0.5)
            subprocess.run(["ollama", "create", "small"], cwd=folder, env=env, check=True, **quiet)
        finally:
            server.terminate()
    [made] = [blob for blob in store.glob("blobs/*") if blob.open("rb").read(4) == b"GGUF"]
    GGUF.parent.mkdir(parents=True, exist_ok=True)
    Path(shutil.copyfile(made, GGUF.with_suffix(".part"))).replace(GGUF)


if __name__ == "__main__":
    if missing := [name for name in ("llama-server", "ollama") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} first. conda-forge has llama.cpp and ollama.")
    if not GGUF.exists():
        with tempfile.TemporaryDirectory() as scratch:
            download(Path(scratch))
            convert(Path(scratch))
    port = sys.argv[1] if len(sys.argv) > 1 else "8080"
    print(f"WORKSHOP_MODEL=openai:small\nWORKSHOP_BASE_URL=http://127.0.0.1:{port}/v1", flush=True)
    options = ["--host", "127.0.0.1", "--port", port, "--ctx-size", "8192", "--temp", "0"]
    # Short replies, because this model rambles.
    sys.exit(subprocess.call(["llama-server", "-m", GGUF, "--jinja", "-n", "48", *options]))
