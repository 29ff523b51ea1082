"""The card that is saved with every detector."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from fauxto.posts.post import Post


def card(
    model: str,
    settings: Mapping[str, Any],
    splits: Mapping[str, Sequence[Post]],
    results: Mapping[str, float],
    about: str | None,
) -> str:
    """about: where the training data came from, and its terms."""
    lines = [
        f"# Fauxto detector: {model}",
        "",
        "Use it with `fauxto check POSTS --detector THIS_FOLDER`. Scores of 0.5 and above count as fake.",
        "A low score means that nothing was found, never that a post is true.",
        "",
        "## Training data",
        "",
        about or "Its source and terms were not stated (`--about`).",
        "",
        "| Split | Fake | Real | Unlabelled | Picture files | Events |",
        "|---|---|---|---|---|---|",
    ]
    for name, posts in splits.items():
        if not posts:
            continue
        labels = Counter(post.label for post in posts)
        pictures = {path for post in posts for path in post.images}
        counts = (
            labels["fake"],
            labels["real"],
            labels[None],
            len(pictures),
            len({post.event for post in posts} - {None}),
        )
        lines.append(f"| {name} | {' | '.join(f'{count:,}' for count in counts)} |")
    lines += ["", "## Results in validation", "", "| Measure | Value |", "|---|---|"]
    lines += [f"| {name} | {value:.3f} |" for name, value in results.items()]
    lines += ["", "## Settings", "", "| Setting | Value |", "|---|---|"]
    lines += [f"| {name} | {value} |" for name, value in settings.items()]
    lines += ["", "To fit it again, on your own posts:", "", f"    fauxto train POSTS --model {model} -o DIR", ""]
    return "\n".join(lines)
