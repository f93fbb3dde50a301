"""Rent or buy: which of SciPy's calls have earned a plan, and whether the plan pays."""

from __future__ import annotations

import enum
import math
import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass

MOST_ACCOUNTS = 1024
FIRST_BAKE_SECONDS = 1.0  # until one has been timed; it starts OpenCL too
LEAST_BAKE_SECONDS = 0.3  # kernels that were found on disk say nothing of the next ones
GRACE_CALLS = 2  # the time of so many of SciPy's calls may be lost on a new plan
BACK_OFF = 4  # after each defeat, the device must wait so many times as long


class Route(enum.Enum):
    SCIPY = enum.auto()
    BAKE = enum.auto()  # on the device, but too slow to be judged by
    DEVICE = enum.auto()


@dataclass(slots=True)
class Account:
    """Of calls with the same arguments and the same layout. Times are in seconds."""

    route: Route = Route.SCIPY
    rent: float = 0.0  # SciPy's time since the device was last tried
    scipy: float = math.inf  # its fastest call
    lead: float = 0.0  # what the device has saved of late
    bakes_to_earn: float = 1.0


class Ledger:
    """It reads no clock: whoever follows a route reports what it took. Any thread may call it."""

    def __init__(self) -> None:
        self.bake_seconds = FIRST_BAKE_SECONDS
        self._accounts: OrderedDict[Hashable, Account] = OrderedDict()  # the latest last
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._accounts)

    def choose(self, key: Hashable) -> tuple[Route, Account]:
        with self._lock:
            account = self._accounts.get(key)
            if account is None:
                account = self._accounts[key] = Account()
                if len(self._accounts) > MOST_ACCOUNTS:
                    self._accounts.popitem(last=False)
            self._accounts.move_to_end(key)
            if account.route is Route.BAKE:  # other threads need not wait for it
                return Route.SCIPY, account
            if account.route is Route.SCIPY and (
                account.rent >= account.bakes_to_earn * self.bake_seconds
            ):
                account.route = Route.BAKE
            return account.route, account

    def record(self, account: Account, route: Route, seconds: float) -> None:
        """A call that the device failed at took forever."""
        with self._lock:
            if route is Route.SCIPY:
                account.rent += seconds
                account.scipy = min(account.scipy, seconds)
            elif route is account.route:  # or another thread has just given up on the device
                self._judge(account, seconds)

    def _judge(self, account: Account, seconds: float) -> None:
        grace = GRACE_CALLS * account.scipy
        if account.route is Route.BAKE and seconds < math.inf:
            bake = seconds - account.scipy
            self.bake_seconds = max(bake, (bake + self.bake_seconds) / 2, LEAST_BAKE_SECONDS)
            account.route, account.lead = Route.DEVICE, grace
            return
        # Savings excuse a slow call, but only so far, or a device that has become busy would stay.
        most = grace + self.bake_seconds
        account.lead = min(account.lead + account.scipy - seconds, most)
        if account.lead == most:
            account.bakes_to_earn = 1.0
        elif account.lead < 0:
            account.route, account.rent = Route.SCIPY, 0.0
            account.bakes_to_earn *= BACK_OFF
