from fastapi import FastAPI

from app.parts import Parts


def create_app(parts: Parts) -> FastAPI:
    return FastAPI(openapi_url=None)
