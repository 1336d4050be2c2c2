"""The sampler itself."""

import hashlib
import os
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import optuna
from optuna.samplers import BaseSampler, RandomSampler
from optuna.study import Study

from bolab._client.definition import Definition
from bolab._client.errors import StudyError
from bolab._client.private import PrivateService
from bolab._sampler import given
from bolab._sampler.history import Group, History, Key, Range, Row, describe
from bolab._sampler.model import Model
from bolab._sampler.space import Space

# Beyond this many spaces the sampler starts afresh, so that those which have gone out of use take up no room.
_MOST_MODELS = 200


@dataclass(frozen=True)
class _Plan:
    """The values that a trial is expected to ask for, and the ranges of those that bolab has chosen."""

    values: Mapping[Key, float]
    ranges: Mapping[Key, Range]

    def answers(self, key: Key, span: Range, chosen: Mapping[Key, float]) -> bool:
        if key not in self.ranges or not self.ranges[key].covers(span) or not span.allows(self.values[key]):
            return False
        return all(self.values.get(other, value) == value for other, value in chosen.items())


@dataclass
class _Cache:
    """What one process can make again from Optuna's trials."""

    process: int = field(default_factory=os.getpid)
    lock: threading.Lock = field(default_factory=threading.Lock)
    service: PrivateService | None = None
    models: dict[Hashable, Model] = field(default_factory=dict)
    plans: dict[Hashable, _Plan] = field(default_factory=dict)
    histories: dict[Hashable, History] = field(default_factory=dict)
    # The numbers of objectives that the method is known to suit.
    checked: set[int] = field(default_factory=set)

    def connect(self) -> PrivateService:
        self.service = self.service or PrivateService("--temporary")
        return self.service

    def forget_models(self) -> None:
        self.service, self.models = None, {}


class OptunaSampler(BaseSampler):  # type: ignore[misc]
    """Has bolab choose the parameters of an Optuna study: `optuna.create_study(sampler=bolab.OptunaSampler())`.

    `method` and `noisy` are as in a study file, and `constraints_func` as for Optuna's own samplers.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        method: Mapping[str, Any] | str | None = None,
        noisy: bool = False,
        constraints_func: Callable[[Any], Sequence[float]] | None = None,
    ) -> None:
        if int(optuna.__version__.partition(".")[0]) < 5:
            raise ImportError(f"OptunaSampler needs Optuna 5 or later, and this is {optuna.__version__}")
        self._seed = os.urandom(8).hex() if seed is None else str(seed)
        self._keys = Definition({"method": method, "noisy": noisy}).keys
        self._constraints_func = constraints_func
        self._cache = _Cache()
        try:
            self._check(["minimize"])
        except StudyError as mistake:
            try:  # It may be a method for several objectives.
                self._check(["minimize"] * 2)
            except StudyError:
                raise mistake from None

    def _check(self, goals: Sequence[str]) -> None:
        """Finds a mistake before it has cost a trial."""
        if len(goals) not in self._cache.checked:
            Model(self._cache.connect(), goals, (), self._keys).check()
            self._cache.checked.add(len(goals))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_cache"}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        self.__dict__.update(state, _cache=_Cache())

    # A trial's parameters are planned together, but only once it asks for the first. That way
    # the plan can allow for the values that it has been given, and be made again if it takes another course.
    def infer_relative_search_space(self, study: Any, trial: Any) -> dict[str, Any]:
        return {}

    def sample_relative(self, study: Any, trial: Any, search_space: Any) -> dict[str, Any]:
        return {}

    def sample_independent(self, study: Any, trial: Any, param_name: str, param_distribution: Any) -> Any:
        if self._cache.process != os.getpid():
            self._cache = _Cache()
        (key, span), chosen = describe(param_name, param_distribution), Row.of(trial).values
        with self._cache.lock:
            plan = self._cache.plans.get(_identify(study, trial))
            if plan is None or not plan.answers(key, span, chosen):
                plan = self._cache.plans[_identify(study, trial)] = self._plan(study, trial, key, span)
        if key in plan.values:
            return param_distribution.to_external_repr(float(span.nearest(plan.values[key])))
        at_random = RandomSampler(self._seed_for(trial.number, param_name))
        return at_random.sample_independent(study, trial, param_name, param_distribution)

    def after_trial(self, study: Any, trial: Any, state: Any, values: Any) -> None:
        self._cache.plans.pop(_identify(study, trial), None)
        if self._constraints_func is not None:
            from optuna.samplers._base import _process_constraints_after_trial

            _process_constraints_after_trial(self._constraints_func, study, trial, state)

    def _seed_for(self, *purpose: object) -> int:
        return int.from_bytes(hashlib.sha256(repr((self._seed, purpose)).encode()).digest()[:4], "big")

    def _plan(self, study: Any, trial: Any, key: Key, span: Range) -> _Plan:
        """Plans from the results that have a parameter. The plan lacks that one if there is nothing to go on."""
        # Under the Hyperband pruner, the study's own method would show only one bracket.
        trials = Study.get_trials(study, deepcopy=False)
        try:
            history = self._cache.histories.setdefault(_identify(study, trials[0]), History())
            history.update(trials)
            results = [group for group in history.groups.values() if key in group.values]
            space = Space.infer(results, {key: span})
            if key not in space.conditions:
                self._check(_goals(study))
                return _Plan({}, {})
            # Pruned trials get other values when the horizon moves, and so another model.
            source = _identify(study, trials[0]), history.curves.horizon
            model = self._model(study, source, trial.number, space, results)
            model.use(space)
            model.catch_up(history, trial.number)
            fixed = given.expected(study, trial.number, trials, history.rows)
            fixed.pop(key, None)  # which is free after all
            values = model.suggest(trial.number, fixed | Row.of(trial).values)
        except BaseException:
            # Nobody knows how far either has got.
            self._cache.forget_models()
            self._cache.histories.clear()
            raise
        return _Plan(values, {key: space.ranges[key] for key in values if key not in fixed})

    def _model(self, study: Any, source: Hashable, number: int, space: Space, results: Sequence[Group]) -> Model:
        cache = self._cache
        constraints = sorted({name for group in results for name in group.constraints})
        identity = (source, frozenset(space.conditions.items()), space.edits, tuple(constraints))
        if identity not in cache.models:
            if len(cache.models) >= _MOST_MODELS:
                cache.forget_models()
            # Processes that share a study and a seed must not share their suggestions.
            keys = self._keys | {"seed": self._seed_for(number)}
            cache.models[identity] = Model(cache.connect(), _goals(study), constraints, keys)
        return cache.models[identity]


def _goals(study: Any) -> list[str]:
    return [direction.name.lower() for direction in study.directions]


def _identify(study: Any, trial: Any) -> Hashable:
    """The time tells apart studies of one name, in different storages or one after another."""
    return study.study_name, trial.number, trial.datetime_start
