"""Verdicts as a table for `fauxto train`, and as schema.org ClaimReview."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from fauxto.posts.labels import FAKE, REAL
from fauxto.posts.writing import post_row
from fauxto.review.store import Row, as_post

_RATINGS = {FAKE: (1, "False"), REAL: (5, "True")}


def labelled_rows(marked: Iterable[Row]) -> list[dict[str, Any]]:
    """An unsure post has no label, and says so in `review`."""
    return [
        post_row(replace(as_post(row), id=row["id"], label=row["mark"] if row["mark"] in _RATINGS else None))
        | {"date": row["date"], "url": row["url"], "review": row["mark"], "note": row["note"], "reviewed": row["time"]}
        for row in marked
    ]


def claim_reviews(marked: Iterable[Row]) -> dict[str, Any]:
    """Fake and real posts. It is made to be published, so pictures are named relative to the review's own folder."""
    return {"@context": "https://schema.org", "@graph": [_review(row) for row in marked if row["mark"] in _RATINGS]}


def _review(row: Row) -> dict[str, Any]:
    value, name = _RATINGS[row["mark"]]
    claim = {
        "@type": "Claim",
        "datePublished": row["date"],
        "appearance": row["url"] and {"@type": "CreativeWork", "url": row["url"]},
        "image": [
            {"@type": "ImageObject", "contentUrl": f"{path.parent.name}/{path.name}"} for path in row["pictures"]
        ],
    }
    rating = {"@type": "Rating", "ratingValue": value, "worstRating": 1, "bestRating": 5, "alternateName": name}
    return {
        "@type": "ClaimReview",
        "identifier": row["record"],
        "datePublished": row["time"],
        "claimReviewed": row["text"],
        "itemReviewed": {key: each for key, each in claim.items() if each},
        "reviewRating": rating | ({"ratingExplanation": row["note"]} if row["note"] else {}),
    }
