from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ColumnKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    COLUMN_KIND_UNSPECIFIED: _ClassVar[ColumnKind]
    COLUMN_KIND_NUMERIC: _ClassVar[ColumnKind]
    COLUMN_KIND_CHOICE: _ClassVar[ColumnKind]

class Scale(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SCALE_UNSPECIFIED: _ClassVar[Scale]
    SCALE_SIGNED: _ClassVar[Scale]
    SCALE_POSITIVE: _ClassVar[Scale]
    SCALE_LOGARITHMIC: _ClassVar[Scale]

class Status(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STATUS_UNSPECIFIED: _ClassVar[Status]
    STATUS_PENDING: _ClassVar[Status]
    STATUS_COMPLETE: _ClassVar[Status]
    STATUS_FAILED: _ClassVar[Status]
    STATUS_WITHDRAWN: _ClassVar[Status]
COLUMN_KIND_UNSPECIFIED: ColumnKind
COLUMN_KIND_NUMERIC: ColumnKind
COLUMN_KIND_CHOICE: ColumnKind
SCALE_UNSPECIFIED: Scale
SCALE_SIGNED: Scale
SCALE_POSITIVE: Scale
SCALE_LOGARITHMIC: Scale
STATUS_UNSPECIFIED: Status
STATUS_PENDING: Status
STATUS_COMPLETE: Status
STATUS_FAILED: Status
STATUS_WITHDRAWN: Status

class DescribeRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DescribeResponse(_message.Message):
    __slots__ = ("components",)
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    components: _containers.RepeatedCompositeFieldContainer[Component]
    def __init__(self, components: _Optional[_Iterable[_Union[Component, _Mapping]]] = ...) -> None: ...

class Component(_message.Message):
    __slots__ = ("kind", "name", "version", "doc", "options", "traits")
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    DOC_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    kind: str
    name: str
    version: str
    doc: str
    options: _containers.RepeatedCompositeFieldContainer[Option]
    traits: Traits
    def __init__(self, kind: _Optional[str] = ..., name: _Optional[str] = ..., version: _Optional[str] = ..., doc: _Optional[str] = ..., options: _Optional[_Iterable[_Union[Option, _Mapping]]] = ..., traits: _Optional[_Union[Traits, _Mapping]] = ...) -> None: ...

class Option(_message.Message):
    __slots__ = ("name", "doc", "default_value", "min", "max", "choices", "path")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DOC_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    name: str
    doc: str
    default_value: Value
    min: float
    max: float
    choices: _containers.RepeatedScalarFieldContainer[str]
    path: bool
    def __init__(self, name: _Optional[str] = ..., doc: _Optional[str] = ..., default_value: _Optional[_Union[Value, _Mapping]] = ..., min: _Optional[float] = ..., max: _Optional[float] = ..., choices: _Optional[_Iterable[str]] = ..., path: bool = ...) -> None: ...

class Value(_message.Message):
    __slots__ = ("number", "integer", "flag", "text")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    INTEGER_FIELD_NUMBER: _ClassVar[int]
    FLAG_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    number: float
    integer: int
    flag: bool
    text: str
    def __init__(self, number: _Optional[float] = ..., integer: _Optional[int] = ..., flag: bool = ..., text: _Optional[str] = ...) -> None: ...

class Traits(_message.Message):
    __slots__ = ("provides", "needs")
    PROVIDES_FIELD_NUMBER: _ClassVar[int]
    NEEDS_FIELD_NUMBER: _ClassVar[int]
    provides: _containers.RepeatedScalarFieldContainer[str]
    needs: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, provides: _Optional[_Iterable[str]] = ..., needs: _Optional[_Iterable[str]] = ...) -> None: ...

class PartRequest(_message.Message):
    __slots__ = ("open", "fit", "predict", "prepare", "score", "suggest", "declare", "evaluate", "recommend", "prediction", "failure")
    OPEN_FIELD_NUMBER: _ClassVar[int]
    FIT_FIELD_NUMBER: _ClassVar[int]
    PREDICT_FIELD_NUMBER: _ClassVar[int]
    PREPARE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SUGGEST_FIELD_NUMBER: _ClassVar[int]
    DECLARE_FIELD_NUMBER: _ClassVar[int]
    EVALUATE_FIELD_NUMBER: _ClassVar[int]
    RECOMMEND_FIELD_NUMBER: _ClassVar[int]
    PREDICTION_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    open: Open
    fit: Data
    predict: Query
    prepare: Situation
    score: Predictions
    suggest: HistoryUpdate
    declare: Declare
    evaluate: Setting
    recommend: HistoryUpdate
    prediction: Prediction
    failure: Failure
    def __init__(self, open: _Optional[_Union[Open, _Mapping]] = ..., fit: _Optional[_Union[Data, _Mapping]] = ..., predict: _Optional[_Union[Query, _Mapping]] = ..., prepare: _Optional[_Union[Situation, _Mapping]] = ..., score: _Optional[_Union[Predictions, _Mapping]] = ..., suggest: _Optional[_Union[HistoryUpdate, _Mapping]] = ..., declare: _Optional[_Union[Declare, _Mapping]] = ..., evaluate: _Optional[_Union[Setting, _Mapping]] = ..., recommend: _Optional[_Union[HistoryUpdate, _Mapping]] = ..., prediction: _Optional[_Union[Prediction, _Mapping]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ...) -> None: ...

class PartResponse(_message.Message):
    __slots__ = ("opened", "fit", "prediction", "plan", "scores", "proposal", "declaration", "result", "recommendation", "query", "failure")
    OPENED_FIELD_NUMBER: _ClassVar[int]
    FIT_FIELD_NUMBER: _ClassVar[int]
    PREDICTION_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    PROPOSAL_FIELD_NUMBER: _ClassVar[int]
    DECLARATION_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    RECOMMENDATION_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    opened: Opened
    fit: Fit
    prediction: Prediction
    plan: Plan
    scores: Scores
    proposal: Proposal
    declaration: Declaration
    result: Result
    recommendation: Recommendation
    query: Query
    failure: Failure
    def __init__(self, opened: _Optional[_Union[Opened, _Mapping]] = ..., fit: _Optional[_Union[Fit, _Mapping]] = ..., prediction: _Optional[_Union[Prediction, _Mapping]] = ..., plan: _Optional[_Union[Plan, _Mapping]] = ..., scores: _Optional[_Union[Scores, _Mapping]] = ..., proposal: _Optional[_Union[Proposal, _Mapping]] = ..., declaration: _Optional[_Union[Declaration, _Mapping]] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., recommendation: _Optional[_Union[Recommendation, _Mapping]] = ..., query: _Optional[_Union[Query, _Mapping]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ...) -> None: ...

class Failure(_message.Message):
    __slots__ = ("message", "trace", "option")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    OPTION_FIELD_NUMBER: _ClassVar[int]
    message: str
    trace: str
    option: str
    def __init__(self, message: _Optional[str] = ..., trace: _Optional[str] = ..., option: _Optional[str] = ...) -> None: ...

class Open(_message.Message):
    __slots__ = ("kind", "name", "options")
    class OptionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Value, _Mapping]] = ...) -> None: ...
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    kind: str
    name: str
    options: _containers.MessageMap[str, Value]
    def __init__(self, kind: _Optional[str] = ..., name: _Optional[str] = ..., options: _Optional[_Mapping[str, Value]] = ...) -> None: ...

class Opened(_message.Message):
    __slots__ = ("traits",)
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    traits: Traits
    def __init__(self, traits: _Optional[_Union[Traits, _Mapping]] = ...) -> None: ...

class Column(_message.Message):
    __slots__ = ("name", "kind", "levels", "conditional", "fidelity")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    CONDITIONAL_FIELD_NUMBER: _ClassVar[int]
    FIDELITY_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: ColumnKind
    levels: int
    conditional: bool
    fidelity: bool
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[_Union[ColumnKind, str]] = ..., levels: _Optional[int] = ..., conditional: bool = ..., fidelity: bool = ...) -> None: ...

class Points(_message.Message):
    __slots__ = ("dim", "data", "inactive")
    DIM_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    INACTIVE_FIELD_NUMBER: _ClassVar[int]
    dim: int
    data: bytes
    inactive: bytes
    def __init__(self, dim: _Optional[int] = ..., data: _Optional[bytes] = ..., inactive: _Optional[bytes] = ...) -> None: ...

class Data(_message.Message):
    __slots__ = ("outcome", "columns", "x", "y", "unit", "noise", "seed", "state", "assumed", "neutral", "noisy", "listed")
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    ASSUMED_FIELD_NUMBER: _ClassVar[int]
    NEUTRAL_FIELD_NUMBER: _ClassVar[int]
    NOISY_FIELD_NUMBER: _ClassVar[int]
    LISTED_FIELD_NUMBER: _ClassVar[int]
    outcome: int
    columns: _containers.RepeatedCompositeFieldContainer[Column]
    x: Points
    y: bytes
    unit: float
    noise: bytes
    seed: int
    state: bytes
    assumed: int
    neutral: bool
    noisy: bool
    listed: bool
    def __init__(self, outcome: _Optional[int] = ..., columns: _Optional[_Iterable[_Union[Column, _Mapping]]] = ..., x: _Optional[_Union[Points, _Mapping]] = ..., y: _Optional[bytes] = ..., unit: _Optional[float] = ..., noise: _Optional[bytes] = ..., seed: _Optional[int] = ..., state: _Optional[bytes] = ..., assumed: _Optional[int] = ..., neutral: bool = ..., noisy: bool = ..., listed: bool = ...) -> None: ...

class Fit(_message.Message):
    __slots__ = ("warp_from", "warp_to", "noise", "length_scales", "state", "note", "outliers")
    WARP_FROM_FIELD_NUMBER: _ClassVar[int]
    WARP_TO_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    LENGTH_SCALES_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    OUTLIERS_FIELD_NUMBER: _ClassVar[int]
    warp_from: bytes
    warp_to: bytes
    noise: float
    length_scales: bytes
    state: bytes
    note: str
    outliers: _containers.RepeatedCompositeFieldContainer[Outlier]
    def __init__(self, warp_from: _Optional[bytes] = ..., warp_to: _Optional[bytes] = ..., noise: _Optional[float] = ..., length_scales: _Optional[bytes] = ..., state: _Optional[bytes] = ..., note: _Optional[str] = ..., outliers: _Optional[_Iterable[_Union[Outlier, _Mapping]]] = ...) -> None: ...

class Outlier(_message.Message):
    __slots__ = ("row", "value")
    ROW_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    row: int
    value: float
    def __init__(self, row: _Optional[int] = ..., value: _Optional[float] = ...) -> None: ...

class Query(_message.Message):
    __slots__ = ("model", "x", "gradients", "against", "draw")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    GRADIENTS_FIELD_NUMBER: _ClassVar[int]
    AGAINST_FIELD_NUMBER: _ClassVar[int]
    DRAW_FIELD_NUMBER: _ClassVar[int]
    model: int
    x: Points
    gradients: bool
    against: Points
    draw: int
    def __init__(self, model: _Optional[int] = ..., x: _Optional[_Union[Points, _Mapping]] = ..., gradients: bool = ..., against: _Optional[_Union[Points, _Mapping]] = ..., draw: _Optional[int] = ...) -> None: ...

class Prediction(_message.Message):
    __slots__ = ("mean", "std", "cov", "mean_grad", "std_grad", "cov_grad")
    MEAN_FIELD_NUMBER: _ClassVar[int]
    STD_FIELD_NUMBER: _ClassVar[int]
    COV_FIELD_NUMBER: _ClassVar[int]
    MEAN_GRAD_FIELD_NUMBER: _ClassVar[int]
    STD_GRAD_FIELD_NUMBER: _ClassVar[int]
    COV_GRAD_FIELD_NUMBER: _ClassVar[int]
    mean: bytes
    std: bytes
    cov: bytes
    mean_grad: bytes
    std_grad: bytes
    cov_grad: bytes
    def __init__(self, mean: _Optional[bytes] = ..., std: _Optional[bytes] = ..., cov: _Optional[bytes] = ..., mean_grad: _Optional[bytes] = ..., std_grad: _Optional[bytes] = ..., cov_grad: _Optional[bytes] = ...) -> None: ...

class Situation(_message.Message):
    __slots__ = ("columns", "x", "objectives", "seed", "pending", "sample")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    OBJECTIVES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    PENDING_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[Column]
    x: Points
    objectives: _containers.RepeatedCompositeFieldContainer[ObjectiveState]
    seed: int
    pending: Points
    sample: Points
    def __init__(self, columns: _Optional[_Iterable[_Union[Column, _Mapping]]] = ..., x: _Optional[_Union[Points, _Mapping]] = ..., objectives: _Optional[_Iterable[_Union[ObjectiveState, _Mapping]]] = ..., seed: _Optional[int] = ..., pending: _Optional[_Union[Points, _Mapping]] = ..., sample: _Optional[_Union[Points, _Mapping]] = ...) -> None: ...

class ObjectiveState(_message.Message):
    __slots__ = ("traits", "y", "best", "noise", "warp_from", "warp_to", "reference")
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    BEST_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    WARP_FROM_FIELD_NUMBER: _ClassVar[int]
    WARP_TO_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    traits: Traits
    y: bytes
    best: float
    noise: float
    warp_from: bytes
    warp_to: bytes
    reference: float
    def __init__(self, traits: _Optional[_Union[Traits, _Mapping]] = ..., y: _Optional[bytes] = ..., best: _Optional[float] = ..., noise: _Optional[float] = ..., warp_from: _Optional[bytes] = ..., warp_to: _Optional[bytes] = ..., reference: _Optional[float] = ...) -> None: ...

class Plan(_message.Message):
    __slots__ = ("scale", "against", "draw")
    SCALE_FIELD_NUMBER: _ClassVar[int]
    AGAINST_FIELD_NUMBER: _ClassVar[int]
    DRAW_FIELD_NUMBER: _ClassVar[int]
    scale: Scale
    against: Points
    draw: int
    def __init__(self, scale: _Optional[_Union[Scale, str]] = ..., against: _Optional[_Union[Points, _Mapping]] = ..., draw: _Optional[int] = ...) -> None: ...

class Predictions(_message.Message):
    __slots__ = ("objectives",)
    OBJECTIVES_FIELD_NUMBER: _ClassVar[int]
    objectives: _containers.RepeatedCompositeFieldContainer[Prediction]
    def __init__(self, objectives: _Optional[_Iterable[_Union[Prediction, _Mapping]]] = ...) -> None: ...

class Scores(_message.Message):
    __slots__ = ("value", "partials")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    PARTIALS_FIELD_NUMBER: _ClassVar[int]
    value: bytes
    partials: _containers.RepeatedCompositeFieldContainer[Partials]
    def __init__(self, value: _Optional[bytes] = ..., partials: _Optional[_Iterable[_Union[Partials, _Mapping]]] = ...) -> None: ...

class Partials(_message.Message):
    __slots__ = ("mean", "std", "cov")
    MEAN_FIELD_NUMBER: _ClassVar[int]
    STD_FIELD_NUMBER: _ClassVar[int]
    COV_FIELD_NUMBER: _ClassVar[int]
    mean: bytes
    std: bytes
    cov: bytes
    def __init__(self, mean: _Optional[bytes] = ..., std: _Optional[bytes] = ..., cov: _Optional[bytes] = ...) -> None: ...

class HistoryUpdate(_message.Message):
    __slots__ = ("restart", "columns", "objectives", "records", "x", "y", "budget", "seed", "state", "constraints", "c", "references", "efforts", "batch")
    RESTART_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    OBJECTIVES_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CONSTRAINTS_FIELD_NUMBER: _ClassVar[int]
    C_FIELD_NUMBER: _ClassVar[int]
    REFERENCES_FIELD_NUMBER: _ClassVar[int]
    EFFORTS_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    restart: bool
    columns: _containers.RepeatedCompositeFieldContainer[Column]
    objectives: int
    records: _containers.RepeatedCompositeFieldContainer[Record]
    x: Points
    y: bytes
    budget: int
    seed: int
    state: bytes
    constraints: int
    c: bytes
    references: bytes
    efforts: bytes
    batch: int
    def __init__(self, restart: bool = ..., columns: _Optional[_Iterable[_Union[Column, _Mapping]]] = ..., objectives: _Optional[int] = ..., records: _Optional[_Iterable[_Union[Record, _Mapping]]] = ..., x: _Optional[_Union[Points, _Mapping]] = ..., y: _Optional[bytes] = ..., budget: _Optional[int] = ..., seed: _Optional[int] = ..., state: _Optional[bytes] = ..., constraints: _Optional[int] = ..., c: _Optional[bytes] = ..., references: _Optional[bytes] = ..., efforts: _Optional[bytes] = ..., batch: _Optional[int] = ...) -> None: ...

class Record(_message.Message):
    __slots__ = ("index", "status", "proposed", "ended_at")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    PROPOSED_FIELD_NUMBER: _ClassVar[int]
    ENDED_AT_FIELD_NUMBER: _ClassVar[int]
    index: int
    status: Status
    proposed: bool
    ended_at: int
    def __init__(self, index: _Optional[int] = ..., status: _Optional[_Union[Status, str]] = ..., proposed: bool = ..., ended_at: _Optional[int] = ...) -> None: ...

class Proposal(_message.Message):
    __slots__ = ("point", "state")
    POINT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    point: bytes
    state: bytes
    def __init__(self, point: _Optional[bytes] = ..., state: _Optional[bytes] = ...) -> None: ...

class Recommendation(_message.Message):
    __slots__ = ("trial",)
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    trial: int
    def __init__(self, trial: _Optional[int] = ...) -> None: ...

class Declare(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Declaration(_message.Message):
    __slots__ = ("parameters", "objectives", "optimum", "constraints", "fidelity", "costs")
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    OBJECTIVES_FIELD_NUMBER: _ClassVar[int]
    OPTIMUM_FIELD_NUMBER: _ClassVar[int]
    CONSTRAINTS_FIELD_NUMBER: _ClassVar[int]
    FIDELITY_FIELD_NUMBER: _ClassVar[int]
    COSTS_FIELD_NUMBER: _ClassVar[int]
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    objectives: _containers.RepeatedCompositeFieldContainer[Objective]
    optimum: float
    constraints: _containers.RepeatedScalarFieldContainer[str]
    fidelity: str
    costs: bool
    def __init__(self, parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., objectives: _Optional[_Iterable[_Union[Objective, _Mapping]]] = ..., optimum: _Optional[float] = ..., constraints: _Optional[_Iterable[str]] = ..., fidelity: _Optional[str] = ..., costs: bool = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ("name", "type", "low", "high", "step", "log", "values", "when")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    low: float
    high: float
    step: float
    log: bool
    values: _containers.RepeatedScalarFieldContainer[str]
    when: str
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., low: _Optional[float] = ..., high: _Optional[float] = ..., step: _Optional[float] = ..., log: bool = ..., values: _Optional[_Iterable[str]] = ..., when: _Optional[str] = ...) -> None: ...

class Objective(_message.Message):
    __slots__ = ("name", "maximize", "reference")
    NAME_FIELD_NUMBER: _ClassVar[int]
    MAXIMIZE_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    name: str
    maximize: bool
    reference: float
    def __init__(self, name: _Optional[str] = ..., maximize: bool = ..., reference: _Optional[float] = ...) -> None: ...

class Setting(_message.Message):
    __slots__ = ("values", "seed")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedCompositeFieldContainer[Value]
    seed: int
    def __init__(self, values: _Optional[_Iterable[_Union[Value, _Mapping]]] = ..., seed: _Optional[int] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("values", "failure", "cost")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    values: bytes
    failure: str
    cost: float
    def __init__(self, values: _Optional[bytes] = ..., failure: _Optional[str] = ..., cost: _Optional[float] = ...) -> None: ...
