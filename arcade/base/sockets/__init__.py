"""Actions publish to `topics`, and in each web process `feeds` pass that on to `consumers`."""
