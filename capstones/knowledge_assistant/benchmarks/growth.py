"""Index time, query time and memory at 100 documents, against 1,000.

Each document is ten sentences, drawn from the sample company's with a fixed seed. Each size runs in
a process of its own. The times are CPU time, which other programs disturb less. They leave out loading
the model, whose fixed cost would flatter the ratio.
"""

import multiprocessing
import os
import random
import re
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from knowledge_assistant.evaluation import questions
from knowledge_assistant.passages import chunked
from knowledge_assistant.paths import SAMPLE
from knowledge_assistant.search.embeddings import required_embedder
from knowledge_assistant.search.index import Index
from knowledge_assistant.search.indexing import update
from knowledge_assistant.search.retrieval import hybrid

SMALL, LARGE = 100, 1000
NOISE = 1.1


def write_documents(folder: Path, count: int) -> None:
    text = " ".join(path.read_text(encoding="utf-8") for path in sorted(SAMPLE.rglob("*.md")))
    sentences = re.findall(r"[A-Z][^.#|\n]{30,}\.", text)
    chance = random.Random(0)
    folder.mkdir()
    for number in range(count):
        body = " ".join(chance.sample(sentences, 10))
        (folder / f"{number}.md").write_text(f"# Note {number}\n\n{body}\n", encoding="utf-8")


def measure(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        documents = Path(scratch, "documents")
        write_documents(documents, count)
        index = Index(Path(scratch, "index"), required_embedder())
        chunked([])  # imports the splitter, another fixed cost

        began = time.process_time()
        assert update(index, documents).indexed == count
        indexed = time.process_time()
        assert update(index, documents).unchanged == count
        again = time.process_time()

        queries = []
        for question in questions():
            asked = time.process_time()
            assert hybrid(index, question.text)
            queries.append(time.process_time() - asked)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "index, s": indexed - began,
        "index again, s": again - indexed,
        "median query, ms": 1000 * statistics.median(queries),
        "peak memory, MB": peak / (1e6 if sys.platform == "darwin" else 1e3),
    }


if __name__ == "__main__":
    if sys.platform == "linux":  # one core, or ONNX's idle threads would spin and count as work
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        small, large = (pool.apply(measure, [count]) for count in (SMALL, LARGE))
    print(f"{'documents':18}{SMALL:>9}{LARGE:>9}    ratio")
    for name in small:
        print(f"{name:18}{small[name]:9.2f}{large[name]:9.2f}{large[name] / small[name]:9.1f}")
    sys.exit(any(large[name] / small[name] > NOISE * LARGE / SMALL for name in small))
