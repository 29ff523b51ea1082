"""schema.org ClaimReview, the format that fact-checkers publish, as rows of a posts table."""

from collections.abc import Iterator
from typing import Any

_FAKE = {
    "false",
    "fake",
    "pants on fire",
    "miscaptioned",
    "misleading",
    "incorrect",
    "altered",
    "out of context",
    "hoax",
    "mostly false",
}
_REAL = {"true", "real", "correct", "accurate"}


def reviews(document: Any) -> list[dict[str, Any]]:
    """A row for each ClaimReview in a list, an `@graph` or a DataFeed."""
    return [_row(review) for review in _found(document)]


def _found(node: Any) -> Iterator[dict[str, Any]]:
    for item in _each(node):
        if isinstance(item, dict) and ("claimReviewed" in item or "claimreview" in str(item.get("@type")).lower()):
            yield item
        elif isinstance(item, dict):
            for key in ("@graph", "dataFeedElement", "itemListElement", "item"):
                yield from _found(item.get(key))


def _row(review: dict[str, Any]) -> dict[str, Any]:
    claims = _objects(review.get("itemReviewed"))
    appearances = [
        place for claim in claims for key in ("firstAppearance", "appearance") for place in _objects(claim.get(key))
    ]
    # The review's own picture is often a stamped banner, so the claim's comes first.
    holders = (*claims, *appearances, review)
    pictures = next(filter(None, map(_pictures, holders)), [])
    return {
        "id": review.get("identifier") or review.get("@id"),
        "text": review.get("claimReviewed"),
        "image": pictures,
        "label": next(map(_label, _objects(review.get("reviewRating"))), None),
        "date": next(filter(None, (holder.get("datePublished") for holder in holders)), None),
        "url": review.get("url"),
    }


def _pictures(holder: dict[str, Any]) -> list[str]:
    media = [item for key in ("image", "associatedMedia") for item in _each(holder.get(key))]
    media += [holder] if holder.get("@type") == "ImageObject" else []
    return [
        str(path)
        for item in media
        if (path := item.get("contentUrl") or item.get("url") if isinstance(item, dict) else item)
    ]


def _label(rating: dict[str, Any]) -> str | None:
    """By the rating's name or, where that is not a plain one, by the two ends of its scale."""
    name = str(rating.get("alternateName") or "").strip()
    word, value = name.casefold().strip(".! "), str(rating.get("ratingValue", ""))
    if word in _FAKE | _REAL:
        return "fake" if word in _FAKE else "real"
    ends = {str(rating.get(end)): label for end, label in (("worstRating", "fake"), ("bestRating", "real"))}
    return (ends.get(value) if len(ends) == 2 else None) or name or value or None


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in _each(value) if isinstance(item, dict)]
