import fauxto
from fauxto import Post, Result

HOSTILE = '</script><script>document.title="owned"</script><img src=x onerror="document.title=1">'


def scored(number, score, text, picture):
    verdict = "suspect" if score >= 0.5 else "unflagged"
    return Result(str(number), score, verdict, ("A reason.",), picture.name, post=Post(text, picture), picture=picture)


def test_cards_are_ranked_blurred_and_inert(page, folder):
    results = [
        scored(1, 0.2, "calm", folder / "0.png"),
        scored(2, 0.6, "odd", folder / "1.png"),
        scored(3, 0.9, HOSTILE, folder / "1.png"),
        Result("4", error="picture not found", post=Post("lost", "x")),
    ]
    fauxto.write_report(results, folder / "r.html", "<b>Title</b>")
    page.goto((folder / "r.html").as_uri())
    assert page.title() == "<b>Title</b>"
    assert page.locator(".card").count() == 2
    assert page.locator(".card .text").all_inner_texts() == [HOSTILE, "odd", "calm"]
    assert "picture not found" in page.inner_text("#errors")
    image = page.locator(".picture img").first
    assert "blur" in image.evaluate("node => getComputedStyle(node).filter")
    page.locator(".picture").first.click()
    assert image.evaluate("node => [getComputedStyle(node).filter, node.naturalWidth]") == ["none", 96]
    page.fill("#search", "CALM")
    assert page.locator(".card .text").all_inner_texts() == ["calm"]


def test_a_long_queue_is_drawn_a_page_at_a_time(page, folder):
    results = (scored(n, n / 50_000, f"post {n % 10_000}", folder / f"{n % 10_000}.png") for n in range(50_000))
    fauxto.write_report(results, folder / "r.html")
    page.goto((folder / "r.html").as_uri())
    assert page.locator(".card").count() == 50
    assert page.locator(".text").first.inner_text() == "post 9999"
    page.click("#cards > .more")
    assert page.locator(".card").count() == 150
