"""The ASGI app: its routes, and what starts and stops with it."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import to_thread
from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.types import ASGIApp

from app import logs
from app.observing import Observing
from app.parts import Parts
from app.problems import answer_errors, problem
from app.routes import deepl, jobs, libretranslate, status, translation, web
from app.settings import ServerSettings
from docnmt import ModelPool

SPARE_THREADS = 40  # beyond one for each request that translates, so that jobs and metrics can always be read


class Service(FastAPI):
    def __init__(self, parts: Parts) -> None:
        about = "Translates whole documents."
        super().__init__(title="docnmt", version=version("docnmt"), summary=about, redoc_url=None, lifespan=_running)
        self.parts = parts
        answer_errors(self, problem)
        shown_in_docs = [Depends(HTTPBearer(auto_error=False))] * bool(parts.settings.keys)
        for router in (translation.routes(parts), *jobs.routes(parts)):
            self.include_router(router, dependencies=shown_in_docs)
        self.include_router(status.routes(parts))
        self.include_router(web.routes(parts))
        self.mount("/v2", deepl.create_app(parts))
        self.mount("/libretranslate", libretranslate.create_app(parts))

    def build_middleware_stack(self) -> ASGIApp:
        """Outside even the handler of unexpected errors, whose answer needs the request's id most."""
        return Observing(super().build_middleware_stack(), self.parts.metrics)


def create_app(pool: ModelPool, ready: threading.Event, settings: ServerSettings | None = None) -> Service:
    return Service(Parts(pool, ready, settings or ServerSettings.from_flags()))


def start_app(settings: ServerSettings) -> Service:
    """For a process that is to do nothing but serve. Its models are not loaded yet."""
    logs.configure(settings.log_format)
    service = create_app(ModelPool(settings.model, settings), threading.Event(), settings)
    service.parts.check_database()
    return service


@asynccontextmanager
async def _running(service: Service) -> AsyncIterator[None]:
    parts = service.parts
    to_thread.current_default_thread_limiter().total_tokens = parts.settings.max_requests + SPARE_THREADS
    parts.runner.start()
    try:
        yield
    finally:
        parts.runner.stop()
        await to_thread.run_sync(parts.runner.join)
        parts.database.close()
