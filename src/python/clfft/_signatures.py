"""The transforms' types: a PyOpenCL array gives a PyOpenCL array, and anything else a NumPy one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias, overload

from numpy.typing import ArrayLike
from pyopencl import CommandQueue
from pyopencl.array import Array

from ._arrays import HostArray
from ._library import Effort
from ._plan import Plan

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Integers: TypeAlias = int | Sequence[int] | None


class Fourier(Protocol):
    @overload
    def __call__(
        self,
        x: Array,
        n: int | None = ...,
        axis: int = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        *,
        plan: Plan | None = ...,
        out: Array | None = ...,
        queue: CommandQueue | None = ...,
        effort: Effort = ...,
    ) -> Array: ...

    @overload
    def __call__(
        self,
        x: ArrayLike,
        n: int | None = ...,
        axis: int = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        *,
        plan: Plan | None = ...,
        out: HostArray | None = ...,
        queue: CommandQueue | None = ...,
        effort: Effort = ...,
    ) -> HostArray: ...


class FourierN(Protocol):
    @overload
    def __call__(
        self,
        x: Array,
        s: Integers = ...,
        axes: Integers = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        *,
        plan: Plan | None = ...,
        out: Array | None = ...,
        queue: CommandQueue | None = ...,
        effort: Effort = ...,
    ) -> Array: ...

    @overload
    def __call__(
        self,
        x: ArrayLike,
        s: Integers = ...,
        axes: Integers = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        *,
        plan: Plan | None = ...,
        out: HostArray | None = ...,
        queue: CommandQueue | None = ...,
        effort: Effort = ...,
    ) -> HostArray: ...


class Trigonometric(Protocol):
    @overload
    def __call__(
        self,
        x: Array,
        type: int = ...,
        n: int | None = ...,
        axis: int = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        orthogonalize: bool | None = ...,
        *,
        plan: Plan | None = ...,
        out: Array | None = ...,
        queue: CommandQueue | None = ...,
        effort: Effort = ...,
    ) -> Array: ...

    @overload
    def __call__(
        self,
        x: ArrayLike,
        type: int = ...,
        n: int | None = ...,
        axis: int = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        orthogonalize: bool | None = ...,
        *,
        plan: Plan | None = ...,
        out: HostArray | None = ...,
        queue: CommandQueue | None = ...,
        effort: Effort = ...,
    ) -> HostArray: ...


class TrigonometricN(Protocol):
    @overload
    def __call__(
        self,
        x: Array,
        type: int = ...,
        s: Integers = ...,
        axes: Integers = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        orthogonalize: bool | None = ...,
        *,
        plan: Plan | None = ...,
        out: Array | None = ...,
        queue: CommandQueue | None = ...,
        effort: Effort = ...,
    ) -> Array: ...

    @overload
    def __call__(
        self,
        x: ArrayLike,
        type: int = ...,
        s: Integers = ...,
        axes: Integers = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        orthogonalize: bool | None = ...,
        *,
        plan: Plan | None = ...,
        out: HostArray | None = ...,
        queue: CommandQueue | None = ...,
        effort: Effort = ...,
    ) -> HostArray: ...
