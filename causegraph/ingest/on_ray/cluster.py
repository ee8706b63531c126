"""Join a Ray cluster, or start one on this machine."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import ray
from ray._private import ray_constants
from ray._private.node import Node as RayNode

from causegraph.errors import CausegraphError, InputError
from causegraph.ingest.on_ray import ADDRESS

log = logging.getLogger(__name__)


def _check(address: str) -> None:
    """Ray itself would retry a wrong address for minutes."""
    if not (found := ADDRESS.fullmatch(address)) or address.startswith("ray://"):
        raise InputError(
            f"Ray Data cannot use the address {address}. Run this on a node of the cluster, "
            "and give `ray` the HOST:PORT of its head, or auto."
        )
    try:
        if found["host"]:
            socket.create_connection((found["host"].strip("[]"), int(found["port"])), 10).close()
    except (OSError, OverflowError) as error:
        raise CausegraphError(
            f"No Ray cluster answers at {address} ({error}). Check the address, or give `ray` "
            "alone to run on this machine."
        ) from error


def _set(changed: ExitStack, owner: object, name: str, value: object) -> None:
    changed.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


@contextmanager
def _private(is_local: bool) -> Iterator[None]:
    """No usage is reported, and a local cluster keeps to loopback."""
    with ExitStack() as changed:
        changed.callback(os.environ.update, dict(os.environ))
        variables = {"RAY_USAGE_STATS_ENABLED": "0"}
        if "RAY_BACKEND_LOG_LEVEL" not in os.environ:
            variables["RAY_BACKEND_LOG_LEVEL"] = "fatal"  # It prints false alarms.
        if is_local:
            variables["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # It holds on Linux too.
            _set(changed, ray_constants, "ENABLE_RAY_CLUSTER", False)
            # Even with reporting and the dashboard off, this server would ask each cloud's
            # metadata service where it is running.
            _set(changed, RayNode, "start_api_server", lambda *_, **__: None)
        for name, value in variables.items():
            changed.callback(os.environ.pop, name, None)
            os.environ[name] = value
        yield


@contextmanager
def joined(address: str | None = None) -> Iterator[None]:
    """With no `address`: the cluster already joined, or `RAY_ADDRESS`, or a new local one."""
    with ExitStack() as held:
        if not ray.is_initialized():
            _check(address := address or os.environ.get("RAY_ADDRESS") or "local")
            log.info("Starting Ray on this machine" if address == "local" else "Joining Ray")
            held.enter_context(_private(address == "local"))
            held.callback(ray.shutdown)
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (ConnectionError, RuntimeError) as error:
                raise CausegraphError(
                    f"Cannot join Ray at {address} ({str(error).splitlines()[0]}). Check that the "
                    "cluster runs, with the same versions of Python and Ray as here."
                ) from error
        try:
            yield
        except ray.exceptions.RayError as error:
            raise CausegraphError(
                f"Ray gave up ({str(error).strip().splitlines()[-1]}). What was committed is safe. "
                "Check that each node has causegraph and enough memory, and repeat the command."
            ) from error
