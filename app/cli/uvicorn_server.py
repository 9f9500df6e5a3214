"""Running the application under uvicorn. `/healthz` answers while the models load, and a failed load stops it."""

import logging
import os
import signal
import socket
import threading
from ipaddress import ip_address
from types import FrameType

import uvicorn

from app.application import Application, start_app
from app.settings import ServerSettings
from docnmt import InputError

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5  # after the drain, before the process is ended by force
RELEASE_SECONDS = 2  # after a second Ctrl+C, for the jobs to return to the queue


class _Server(uvicorn.Server):
    """On a signal, it stops accepting connections, releases its jobs, and lets the requests in flight finish."""

    def __init__(self, app: Application) -> None:
        drain = app.shared.settings.drain_seconds
        super().__init__(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=drain))
        self._runner = app.shared.runner
        self.interrupted = False

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """A second Ctrl+C ends the process at once. uvicorn would cancel each task, and log its traceback."""
        if self.should_exit and sig == signal.SIGINT:
            self._runner.stop()
            self._runner.join(RELEASE_SECONDS)
            os._exit(128 + sig)
        self.should_exit, self.interrupted = True, sig == signal.SIGINT

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logger.info("Stopping once the requests in flight are answered. Press Ctrl+C to stop now")
        self._runner.stop()
        # A thread cannot be cancelled while it parses, or waits for a database that does not respond.
        forced_exit = threading.Timer((self.config.timeout_graceful_shutdown or 0) + GRACE_SECONDS, os._exit, [0])
        forced_exit.daemon = True
        forced_exit.start()
        await super().shutdown(sockets)


def run_server(settings: ServerSettings) -> None:
    app = start_app(settings)
    server = _Server(app)
    failures: list[Exception] = []
    with _listen(settings.host, settings.port) as listener:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        address = f"http://{host}:{listener.getsockname()[1]}"

        def load() -> None:
            try:
                app.shared.load_models()
            except Exception as error:
                failures.append(error)
                server.should_exit = True
            else:
                logger.info("Ready at %s (the API is described at /docs)", address)

        logger.info("Listening at %s; loading models", address)
        if not settings.has_keys and not ip_address(listener.getsockname()[0]).is_loopback:
            logger.warning("DOCNMT_API_KEYS is not set, so whoever reaches this address can translate")
        for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn sets the handler only while it runs
            signal.signal(number, server.handle_exit)
        threading.Thread(target=load, daemon=True).start()
        server.run([listener])
    if failures:
        raise failures[0]
    if server.interrupted:
        raise KeyboardInterrupt


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # accepted connections inherit this
    return listener
