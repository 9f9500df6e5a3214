"""The list of models, the health checks and the metrics. None of these routes needs a key."""

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from app.http.errors import documented_errors
from app.http.schemas import LanguageFeatures, LanguageInfo, Models, Status
from app.state import AppState
from nmt.checkpoints.downloads import downloads


def routes(state: AppState) -> APIRouter:
    router = APIRouter()
    scrapes = CapacityLimiter(1)  # requests that wait for the database may hold all the shared threads

    @router.get("/models")
    def models() -> Models:
        """The models on offer, what each runs on, the languages, and the downloads under way."""
        languages = LanguageInfo.of_pairs(state.pool.pairs())
        features = {language.code: LanguageFeatures.of(language.code) for language in languages}
        return Models(models=state.pool.describe(), languages=languages, features=features, downloads=downloads())

    @router.head("/healthz", include_in_schema=False)
    @router.get("/healthz")
    async def healthz() -> Status:
        """The process is alive."""
        return Status(status="ok")

    @router.head("/readyz", include_in_schema=False)
    @router.get("/readyz", responses=documented_errors(503))
    async def readyz() -> Status:
        """The models that load at start are loaded."""
        if not state.ready.is_set():
            raise HTTPException(503, "The models are still loading.")
        return Status(status="ready")

    @router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    async def metrics(request: Request) -> Response:
        """For Prometheus. A request with a key also gets the figures for each key."""
        content = await to_thread.run_sync(generate_latest, state.metrics.registry, limiter=scrapes)
        if state.admission.has_key(request):
            content += generate_latest(state.metrics.by_key)
        return Response(content, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return router
