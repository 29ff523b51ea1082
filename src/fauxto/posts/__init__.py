"""Posts: tables and corpora in, results out, picture decoding and text cleaning."""
