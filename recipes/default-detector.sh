#!/usr/bin/env bash
# Fits the detector that ships with Fauxto. Usage: recipes/default-detector.sh NEWS_TABLE
set -euo pipefail
shipped="$(dirname "$0")/../src/fauxto/detectors/shipped/default"
fresh="$(mktemp -d)/default"
fauxto train "$1" --model mismatch --seed 0 -o "$fresh" --about \
"News headlines with their lead pictures from MediaEval 2025 NewsImages (Heitz et al.), split by story. The organisers \
give that corpus to participants under a usage agreement, so **these weights were fitted on research-only data**. They \
hold no headline or picture. If those terms don't suit you, refit on your own true posts with the command below."
rm -rf "$shipped"
mkdir -p "$(dirname "$shipped")"
mv "$fresh" "$shipped"
