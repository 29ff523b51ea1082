"""What reposting does to a picture. Every edit ends in a JPEG of quality 50."""

import io
from random import Random

from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

SLOGANS = ["SHARE BEFORE THEY DELETE IT", "THE MEDIA WON'T SHOW THIS", "YOU CAN'T MAKE THIS UP", "WAKE UP PEOPLE"]


def crop(image: Image.Image, random: Random) -> Image.Image:
    width, height = (round(side * random.uniform(0.65, 0.85)) for side in image.size)
    left, top = random.randint(0, image.width - width), random.randint(0, image.height - height)
    return image.crop((left, top, left + width, top + height))


def filtered(image: Image.Image, random: Random) -> Image.Image:
    tint = Image.new("RGB", image.size, tuple(random.randrange(256) for _ in range(3)))
    return Image.blend(ImageEnhance.Color(ImageEnhance.Contrast(image).enhance(1.4)).enhance(1.6), tint, 0.2)


def meme(image: Image.Image, random: Random) -> Image.Image:
    image = image.copy()
    font = ImageFont.load_default(max(8, min(image.width // 16, image.height // 8)))
    for slogan, place, anchor in zip(random.sample(SLOGANS, 2), (0.04, 0.96), ("mt", "mb"), strict=True):
        spot = (image.width / 2, image.height * place)
        ImageDraw.Draw(image).text(spot, slogan, "white", font, anchor, stroke_width=2, stroke_fill="black")
    return image


def screenshot(image: Image.Image, random: Random) -> Image.Image:
    """A post in a feed. The frame is always the same, bar its colour."""
    paper, ink = random.choice([("white", "black"), ("#15202b", "white")])
    picture = ImageOps.contain(image, (440, 440))
    page = Image.new("RGB", (480, picture.height + 270), paper)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(18)
    draw.ellipse((20, 20, 68, 68), "#1d9bf0")
    draw.text((80, 22), "Daily Updates\n@dailyupdates - 2h", ink, font)
    draw.text(
        (20, 90),
        "Look at what happened here. Everyone needs to\nsee this, so pass it on to all of your friends.",
        ink,
        font,
    )
    page.paste(picture, ((480 - picture.width) // 2, 150))
    draw.text(
        (20, picture.height + 170), "10:42 AM - 1.2M Views\n\n4,210 Reposts    312 Quotes    18.5K Likes", ink, font
    )
    return page


EDITS = {
    "recompressed": lambda image, _: image,
    "half size": lambda image, _: image.reduce(2),
    "crop": crop,
    "mirror": lambda image, _: ImageOps.mirror(image),
    "rotation": lambda image, random: image.rotate(
        random.choice([-1, 1]) * random.uniform(2, 8), Image.Resampling.BICUBIC
    ),
    "grey": lambda image, _: image.convert("L").convert("RGB"),
    "filter": filtered,
    "meme text": meme,
    "border": lambda image, random: ImageOps.expand(
        image, round(image.height * random.uniform(0.08, 0.25)), random.choice(["black", "white", "red"])
    ),
    "screenshot": screenshot,
}


def reposted(image: Image.Image, edit: str, random: Random) -> bytes:
    EDITS[edit](image, random).save(buffer := io.BytesIO(), "JPEG", quality=50)
    return buffer.getvalue()
