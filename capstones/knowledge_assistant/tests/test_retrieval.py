import sys

from knowledge_assistant import library
from knowledge_assistant.evaluation import evaluate, questions
from knowledge_assistant.labels import KEYWORDS_ONLY, labels
from knowledge_assistant.passages import chunked
from knowledge_assistant.paths import SAMPLE
from knowledge_assistant.reading.files import files_under, reader_for
from knowledge_assistant.search import embeddings
from knowledge_assistant.search.words import stems


def test_the_figures():
    scores = evaluate(library.sample_index())
    recall = scores["recall_at_5"]
    assert scores["answerable"] >= 40 and recall["hybrid"] >= 0.9 > recall["keywords"]
    assert scores["unanswerable"] == 10 and scores["refused"] >= 9
    assert scores["recall_after_relevance"] >= 0.9  # refusing everything would not do


def test_a_third_are_paraphrases_with_no_keyword_in_common():
    files = [path for path in files_under(SAMPLE, {}, []) if reader_for(path)]
    passages = chunked([section for path in files for section in reader_for(path)(path)])
    answerable = [question for question in questions() if question.evidence]
    paraphrases = [question for question in answerable if question.kind == "paraphrase"]
    assert len(paraphrases) * 3 >= len(answerable)
    shared = {
        question.text: stems(question.text) & stems(passage.searchable)
        for question in paraphrases
        for passage in passages
        if question.evidence in passage.text
    }
    assert shared == dict.fromkeys((question.text for question in paraphrases), set())


def test_a_code_is_found_although_its_meaning_is_far():
    assert "B-2291" in library.search("slack", "B-2291")[0].text


def test_without_the_model_it_says_so_and_uses_keywords(monkeypatch, tmp_path):
    monkeypatch.setenv("KNOWLEDGE_EMBEDDINGS", str(tmp_path))
    assert KEYWORDS_ONLY in labels()
    assert "28 days" in library.search("document", "How many days of annual leave?")[0].text
    assert library.search("document", "What is the dress code?") == []


def test_a_library_that_cannot_load_is_not_blamed_on_the_network(monkeypatch, tmp_path):
    said = []
    monkeypatch.setattr(embeddings, "notice", said.append)
    monkeypatch.setitem(sys.modules, "fastembed", None)
    monkeypatch.setenv("KNOWLEDGE_EMBEDDINGS", str(tmp_path))
    assert embeddings.embedder() is None
    assert "Visual C++" in said[0] and "online" not in said[0]
