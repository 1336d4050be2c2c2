"""The messages of the plugin protocol, written by generate.sh."""
