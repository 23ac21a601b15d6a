"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "cut": [
        ("len(text), size - overlap)", "len(text), size)", "size - overlap further on"),
        ("len(text), size - overlap)", "len(text), overlap or size)", "Step by size - overlap"),
        ("start + size])", "start + size].strip())", "Spaces are characters"),
        ("            break", "            pass", "adds nothing new"),
        ("0, len(text), size", "0, len(text) - size + 1, size", "short last chunk"),
        ("0, len(text), size", "0, len(text) - overlap, size", "shorter than the overlap"),
    ],
    "fuse_rankings": [
        (", reverse=True", "", "best first"),
        ("points.get(item, 0) + ", "", "Add up"),
        ("1 / (60 + place)", "1 / place", "1 / (60 + place)"),
        ("in rankings:", "in rankings[:2]:", "Use every list"),
        ("enumerate(ranking, 1)", "enumerate(ranking)", "counts from 1"),
        ("key=points.get,", "key=lambda item: (points[item], item),", "by the points alone"),
    ],
    "keep_the_gist": [
        (" and not message.tool_calls", "", "A provider refuses that"),
        ("messages[last:]", "[messages[last]]", "Keep the last turn whole"),
        ("last = max(", "last = min(", "still there"),
    ],
}
