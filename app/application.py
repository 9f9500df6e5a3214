"""The ASGI application: its routes, its middleware, and what starts and stops with it."""

import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import to_thread
from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.types import ASGIApp

from app import logs
from app.http.access_log import AccessLogMiddleware
from app.http.errors import add_error_handlers, problem_response
from app.routes import checking, deepl, jobs, libretranslate, pairs, status, translation, web
from app.settings import ServerSettings
from app.state import AppState
from docnmt import ModelPool

# Each translating request may hold a thread. These extra ones keep job status and metrics readable under full load.
SPARE_THREADS = 40


class Application(FastAPI):
    def __init__(self, state: AppState) -> None:
        summary = "Translates whole documents."
        super().__init__(title="docnmt", version=version("docnmt"), summary=summary, redoc_url=None, lifespan=_lifespan)
        self.shared = state  # `self.state` is Starlette's own, and has no types
        add_error_handlers(self, problem_response)
        # This only makes /docs ask for a key. `Admission` does the checking.
        bearer_scheme = [Depends(HTTPBearer(auto_error=False))] * bool(state.settings.keys)
        for router in (translation.routes(state), checking.routes(state), pairs.routes(state), *jobs.routes(state)):
            self.include_router(router, dependencies=bearer_scheme)
        self.include_router(status.routes(state))
        self.include_router(web.routes(state))
        self.mount("/v2", deepl.create_app(state))
        self.mount("/libretranslate", libretranslate.create_app(state))

    def build_middleware_stack(self) -> ASGIApp:
        """Put the access log outside Starlette's error middleware, so that a 500 response has a request id too."""
        return AccessLogMiddleware(super().build_middleware_stack(), self.shared.metrics)


def create_app(pool: ModelPool, ready: threading.Event, settings: ServerSettings | None = None) -> Application:
    return Application(AppState(pool, ready, settings or ServerSettings.from_flags()))


def start_app(settings: ServerSettings) -> Application:
    """Set up logging, build the application and check its database. The caller loads the models."""
    logs.configure(settings.log_format)
    app = create_app(settings.pool(), threading.Event(), settings)
    app.shared.check_database()
    gc.freeze()  # the collector can skip what exists by now. Models come later, since they have to be freed again.
    return app


@asynccontextmanager
async def _lifespan(app: Application) -> AsyncIterator[None]:
    state = app.shared
    to_thread.current_default_thread_limiter().total_tokens = state.settings.max_requests + SPARE_THREADS
    state.runner.start()
    try:
        yield
    finally:
        state.runner.stop()
        await to_thread.run_sync(state.runner.join)
        state.database.close()
