"""Fits the detector that ships with Fauxto. Usage: NEWS_TABLE CAPTIONS_TABLE"""

import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "benchmarks"))

from suite import corpora  # noqa: E402

from fauxto.encoders.encoder import Encoders  # noqa: E402
from fauxto.training.train import Recipe, train  # noqa: E402

ABOUT = """\
Headlines with their lead pictures from MediaEval 2025 NewsImages (Heitz et al.), split by story, and Pulitzer Prize
photographs with their captions, split by series. The first is given to participants under a usage agreement, and the
second states no licence, so **these weights were fitted on research-only data**. They hold no post's text, picture or
vector. If those terms don't suit you, refit on your own true posts with the command below.

The list of places is from GeoNames (CC BY 4.0). A model wrote the list of events. The manual's page on the default
detector has its results on other kinds of fakes and posts."""

encoders = Encoders()
fitting, held_out = corpora(sys.argv[1], sys.argv[2], encoders)
shipped = ROOT / "src/fauxto/detectors/shipped/default"
with tempfile.TemporaryDirectory() as folder:
    print(
        train(
            fitting, Path(folder) / "new", Recipe("grounding"), valid=held_out["news"], about=ABOUT, encoders=encoders
        )
    )
    shutil.rmtree(shipped)
    shutil.copytree(Path(folder) / "new", shipped)
