"""The plugin SDK. Its public names are exported by the bolab package."""
