"""Ground states of mixed p-spin glasses."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

import numpy as np

from jampa._arguments import ArrayLike, field
from jampa._call import Call
from jampa._native import ffi, lib
from jampa._order import OrderParameter, order_parameters
from jampa._result import Floats, Result, Steps, Words
from jampa._structs import Array
from jampa._sweep import Job, Sweep

if TYPE_CHECKING:
    from jampa._canvas import Canvas

_JOB = Job("ground_state")
_INPUTS = ("spins", "model", "field", "ansatz", "steps")
_ENERGY_KEYS = (*_INPUTS, "energy", "error", "phase")
_DEVIATION_KEYS = ("target_energy", "log_p_per_n", "log_p_error")


class GroundState(Result):
    """`energy` is per spin. The last three keys replace the bounds when an energy was given."""

    spins: Words
    model: Words
    field: Floats
    ansatz: Words
    steps: Steps
    energy: Floats
    error: Floats
    phase: Words
    lower: Floats
    upper: Floats
    target_energy: Floats
    log_p_per_n: Floats
    log_p_error: Floats

    _errors: ClassVar = {"energy": "error", "log_p_per_n": "log_p_error"}

    def _draw(self, canvas: "Canvas") -> None:
        inputs = ("model", "field", "steps", "spins", "ansatz")
        if "target_energy" in self._keys:
            canvas.sweep(self, ("target_energy", *inputs), "log_p_per_n")
        else:
            canvas.sweep(self, inputs, "energy")


def _mixture_text(mix: Any) -> str:
    """The library reads every mixture, and a float's text keeps all its bits."""
    if isinstance(mix, Mapping):
        return ",".join(f"{power}:{coefficient}" for power, coefficient in mix.items())
    if not isinstance(mix, str):
        raise ValueError(f"a mixture is {mix!r}; give text or a dict, as in '3:1' or {{3: 1}}")
    return mix


def _model_names(mix: Any, model: ArrayLike, arity: ArrayLike) -> Array:
    if (mix is None) == (model is None):
        raise ValueError("give either mix or model, as in mix={3: 1} or model='sk'")
    if model is None and arity is not None:
        raise ValueError("arity is the K of a named model; leave it out beside mix")
    if model is None:
        return np.array(np.frompyfunc(_mixture_text, 1, 1)(np.array(mix, object)), object)
    if arity is not None:
        model = np.frompyfunc("{}:{}".format, 2, 1)(model, field("arity").encode(arity))
    return np.array(model, object)


def _read_mixtures(names: Array, reader: Any) -> tuple[Any, Array]:
    """The mixtures, and the address of each."""
    mixtures = ffi.new("jampa_mixture[]", names.size)
    for index, name in enumerate(names.flat):
        Call()(reader, str(name).replace("\0", "\\0").encode(), mixtures + index)
    addresses = [int(ffi.cast("uintptr_t", mixtures + index)) for index in range(names.size)]
    return mixtures, np.array(addresses, np.uintp).reshape(names.shape)


@overload
def ground_state(
    mix: Any = None, *, order_parameter: Literal[False] = False, **options: Any
) -> GroundState: ...
@overload
def ground_state(
    mix: Any = None, *, order_parameter: Literal[True], **options: Any
) -> OrderParameter: ...
def ground_state(  # type: ignore[misc]
    mix: str | Mapping[int, float] | ArrayLike | None = None,
    *,
    model: ArrayLike | None = None,
    spins: ArrayLike | None = None,
    arity: ArrayLike | None = None,
    field: ArrayLike = 0,
    ansatz: ArrayLike = "jammed",
    steps: ArrayLike = "full",
    tolerance: ArrayLike = 1e-8,
    energy: ArrayLike | None = None,
    order_parameter: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> GroundState | OrderParameter:
    """The lowest energy per spin of a glass whose energy has covariance N ξ(q), ξ = Σ C q^P.

    Args:
        mix: the terms of ξ, as {P: C} or as text such as "3:5/7,16:2/7"; or a list of those.
        model: "sk", "max-xor:K" or "max-sat:K", in place of `mix`.
        spins: "spherical" or "ising"; spherical for `mix` and Ising for `model` by default.
        arity: another way to give that K.
        field: a uniform external field.
        energy: also give the rate of finding a ground state this low.

    These broadcast. The other options are those of `threshold`.
    """
    names = _model_names(mix, model, arity)
    reader = lib.jampa_mixture_parse if model is None else lib.jampa_mixture_named
    _mixtures, addresses = _read_mixtures(names, reader)  # alive until this function returns
    given = {"field": field, "ansatz": ansatz, "steps": steps, "tolerance": tolerance}
    given.update(energy=energy, spins="ising" if spins is None and model is not None else spins)
    sweep = Sweep(_JOB, given, mixture=addresses)
    sweep.added["model"] = np.broadcast_to(names, sweep.shape).flatten()
    sweep.added["target_energy"] = sweep["given_energy"]
    if order_parameter:
        return order_parameters(sweep, (*_INPUTS, "target_energy"), threads, quiet)
    keys = (*_ENERGY_KEYS, *(("lower", "upper") if energy is None else _DEVIATION_KEYS))
    return GroundState(sweep.run(threads, quiet), sweep.shape, keys)
