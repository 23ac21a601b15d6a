"""What a user must know to judge an answer: what is invented, and what is missing."""

from knowledge_assistant import library
from knowledge_assistant.agent.stand_in import uses_stand_in
from knowledge_assistant.search.embeddings import embedder
from workshop.models import model_name
from workshop.settings import RECORDED, read_settings

SAMPLE_DATA = "Sample data: Quillfern Bikes and all that is said about it are invented."
NO_MODEL = (
    "No language model is set, so fixed rules choose where to look and quote what they find. "
    "For written answers, set WORKSHOP_MODEL in .env."
)
KEYWORDS_ONLY = "There is no embedding model, so search uses keywords only."


def labels() -> list[str]:
    applies = {
        SAMPLE_DATA: library.uses_sample(),
        NO_MODEL: uses_stand_in(),
        f"The replies were recorded from {model_name()}. Ask each sample in a new conversation.": (
            read_settings().model == RECORDED
        ),
        KEYWORDS_ONLY: embedder() is None,
    }
    return [label for label in applies if applies[label]]
