"""Serves the peers from a clone, as `{plugin: python/peers}`. It needs the bolab package installed."""

from bolab.peers import main

if __name__ == "__main__":
    main()
