"""Learn: a path up the four peaks, with stars for each and lessons between them."""
