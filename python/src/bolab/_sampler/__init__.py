"""A sampler for Optuna. Its public name is exported by the bolab package."""
