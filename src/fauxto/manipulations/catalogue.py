"""The manipulations by name."""

from collections.abc import Iterable

from fauxto.errors import FauxtoError
from fauxto.manipulations import harmless, pictures, texts
from fauxto.manipulations.base import Manipulation

MANIPULATIONS: dict[str, Manipulation] = {
    "FakeIm": pictures.fake_image,
    "RealIm": pictures.real_image,
    "EvtRep": texts.event_replacement,
    "EvtRem": texts.event_removal,
    "TopicIm": pictures.same_topic_image,
    "PersonIm": pictures.same_person_image,
    "NameRep": texts.name_swap,
    "PlaceRep": texts.place_swap,
    "KindRep": texts.kind_swap,
    "DateRep": texts.date_swap,
    "Reword": harmless.reworded,
    "Hashtags": harmless.hashtagged,
    "Case": harmless.recased,
    "Recompress": harmless.recompressed,
}
HARMLESS = ("Reword", "Hashtags", "Case", "Recompress")
PAPER = ("FakeIm", "RealIm", "EvtRep", "EvtRem")


def named(names: Iterable[str]) -> list[Manipulation]:
    """`all` stands for every one."""
    names = [each for name in names for each in (MANIPULATIONS if name.strip().casefold() == "all" else [name])]
    folded = {name.casefold(): manipulation for name, manipulation in MANIPULATIONS.items()}
    try:
        return list(dict.fromkeys(folded[name.strip().casefold()] for name in names))
    except KeyError as error:
        raise FauxtoError(f"Unknown manipulation {error}. Choose from: {', '.join(MANIPULATIONS)}.") from None
