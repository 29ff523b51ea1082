import json

import pytest
import toys

from fauxto import FauxtoError, read_posts


def seen(path, images=None):
    return [(post.text, post.images[0].name if post.images else None, post.label) for post in read_posts(path, images)]


def test_mediaeval_gets_its_events(tmp_path):
    for name in (
        "images/Hurricane Sandy/reals/sandyA_real_01.jpg",
        "images/Livr/livr_01.jpg",
        "images/attacks_paris_1.jpg",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        toys.picture(0).save(tmp_path / name)
    rows = [
        f'1\t"a\t2\t{name} \tu\tt\tfake\n' for name in ("sandyA_real_01", "livr_01", "attacks_paris_1", "syrianboy_1")
    ]
    (tmp_path / "tweets.txt").write_text(
        "tweetId\ttweetText\tuserId\timageId(s)\tusername\ttimestamp\tlabel\n" + "".join(rows)
    )
    events = [post.event for post in read_posts(tmp_path / "tweets.txt", tmp_path / "images")]
    assert events == ["Hurricane Sandy", "Livr", "attacks_paris", "syrianboy"]


def test_visual_news_and_newsclippings(folder):
    records = [
        {"id": n, "caption": f"c{n}", "topic": "t", "source": "bbc", "image_path": f"./{n}.png", "article_path": "a"}
        for n in range(2)
    ]
    (folder / "data.json").write_text(json.dumps(records))
    assert seen(folder / "data.json") == [("c0", "0.png", "real"), ("c1", "1.png", "real")]
    annotations = [{"id": 0, "image_id": image, "falsified": bool(image)} for image in (0, 1, 9)]
    (folder / "val.json").write_text(json.dumps({"source_datasets": [{"a": 1}], "annotations": annotations}))
    assert seen(folder / "val.json", folder) == [("c0", "0.png", "real"), ("c0", "1.png", "fake"), ("", None, "fake")]
    with pytest.raises(FauxtoError, match="origin"):
        read_posts(folder / "val.json")


def test_verite(folder):
    labels = ["true", "miscaptioned", "out-of-context"]
    table = toys.write_csv(
        folder / "VERITE.csv", [("", "caption", "image_path", "label"), *((0, "c", "0.png", label) for label in labels)]
    )
    assert [label for *_, label in seen(table)] == ["real", "fake", "fake"]


def test_fakeddit_codes_true_as_one(folder):
    toys.picture(0).save(folder / "awxhir.jpg")
    header = ("author", "clean_title", "hasImage", "id", "image_url", "title", "2_way_label")
    rows = [("me", "clean", "True", "awxhir", "https://example.org/a.jpg", "Raw", label) for label in (1, 0)]
    table = toys.write_csv(folder / "train.tsv", [header, *rows], delimiter="\t")
    assert seen(table) == [("clean", "awxhir.jpg", "real"), ("clean", "awxhir.jpg", "fake")]
