"""Running the service. It answers `/healthz` while the models load, and stops if they cannot."""

import logging
import socket
import threading

import uvicorn

from app.service import create_app
from app.settings import ServerSettings
from docnmt import InputError, ModelPool

logger = logging.getLogger(__name__)


def serve(settings: ServerSettings) -> None:
    pool, ready = ModelPool(settings.model, settings), threading.Event()
    server = uvicorn.Server(uvicorn.Config(create_app(pool, ready), log_config=None))
    failures: list[Exception] = []
    with _listen(settings.host, settings.port) as listener:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        address = f"http://{host}:{listener.getsockname()[1]}"

        def load() -> None:
            try:
                pool.preload()
            except Exception as error:
                failures.append(error)
                server.should_exit = True
            else:
                ready.set()
                logger.info("Ready at %s (the API is described at /docs)", address)

        logger.info("Listening at %s; loading models", address)
        threading.Thread(target=load, daemon=True).start()
        server.run([listener])
    if failures:
        raise failures[0]


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this
    return listener
