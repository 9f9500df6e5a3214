"""The ASGI application: its routes, its middleware, and what starts and stops with it."""

import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import to_thread
from fastapi import Depends, FastAPI, Response
from fastapi.security import HTTPBearer
from starlette.types import ASGIApp

from app import logs
from app.http.access_log import AccessLogMiddleware
from app.http.errors import HttpError, add_error_handlers, problem_response
from app.http.other_sites import OtherSitesMiddleware
from app.http.paths import TrailingSlashMiddleware
from app.routes import checking, deepl, docs, jobs, libretranslate, pairs, status, translation, web
from app.settings import ServerSettings
from app.state import AppState
from docnmt import ModelPool
from nmt.runtime.allocator import limit_arenas

# Each translating request may hold a thread. These extra ones keep job status and metrics readable under full load.
SPARE_THREADS = 40
# With Python's own, the garbage collector takes a tenth of the pipeline's time, scanning objects that are still in use.
COLLECTOR_THRESHOLDS = 20_000, 2, 2


class Application(FastAPI):
    def __init__(self, state: AppState) -> None:
        summary = "Translates whole documents."
        super().__init__(
            title="docnmt",
            version=version("docnmt"),
            summary=summary,
            docs_url=None,
            redoc_url=None,
            lifespan=_lifespan,
        )
        self.router.redirect_slashes = False  # it would send /v2 to /v2/, which is read as /v2 again
        self.shared = state  # `self.state` is Starlette's own, and has no types
        add_error_handlers(self, problem_response)
        # This only makes /docs ask for a key. `Admission` does the checking.
        bearer_scheme = [Depends(HTTPBearer(auto_error=False))] * state.settings.has_keys
        for router in (translation.routes(state), checking.routes(state), pairs.routes(state), *jobs.routes(state)):
            self.include_router(router, dependencies=bearer_scheme)
        self.include_router(status.routes(state))
        self.include_router(web.routes(state))
        self.include_router(docs.routes())
        self.mount("/v2", deepl.version_2(state))
        self.mount("/v3", deepl.version_3(state))
        self.mount("/libretranslate", libretranslate.create_app(state))

    def build_middleware_stack(self) -> ASGIApp:
        """Ours go outside Starlette's error middleware, so that a 500 has a request id and CORS headers too."""
        guarded = OtherSitesMiddleware(super().build_middleware_stack(), self.shared.settings, _error_response)
        return AccessLogMiddleware(TrailingSlashMiddleware(guarded), self.shared.metrics)


def _error_response(path: str, error: HttpError) -> Response:
    apis = {"v2": deepl.error_response, "v3": deepl.error_response, "libretranslate": libretranslate.error_response}
    return apis.get(path.removeprefix("/").partition("/")[0], problem_response)(error)


def create_app(pool: ModelPool, ready: threading.Event, settings: ServerSettings | None = None) -> Application:
    return Application(AppState(pool, ready, settings or ServerSettings.from_flags()))


def start_app(settings: ServerSettings) -> Application:
    """Set up logging, build the application and check its database. The caller loads the models."""
    logs.configure(settings.log_format)
    limit_arenas()
    app = create_app(settings.pool(), threading.Event(), settings)
    app.shared.check_database()
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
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
