from fastapi import APIRouter

from app.parts import Parts


def routes(parts: Parts) -> APIRouter:
    return APIRouter()
