"""The study client, which needs only the standard library. Its public names are exported by the bolab package."""
