"""Serves YAHPO Gym's scenarios from a clone, as `{plugin: python/yahpo}`. It needs bolab's extra `yahpo`."""

from bolab.yahpo import main

if __name__ == "__main__":
    main()
