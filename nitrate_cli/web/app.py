"""The application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from starlette.types import ASGIApp

from nitrate_cli import __version__
from nitrate_cli.api.collection import Collection
from nitrate_cli.web import endpoints, forms, home_screen, pages
from nitrate_cli.web.guard import Guard
from nitrate_cli.web.refusals import handle_errors
from nitrate_cli.web.site import Site

_THREADS = 3  # the work holds the interpreter's lock, so more would only cost memory


def create_app(collection: Collection, key: str) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = _THREADS
        Thread(target=collection.status, daemon=True).start()  # ready before the link is opened
        yield

    app = FastAPI(
        title="nitrate",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,  # these two load scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site = site = Site(collection)
    app.include_router(endpoints.router)
    for router in (pages.router, forms.router, home_screen.router):
        app.include_router(router, include_in_schema=False)
    handle_errors(app, site)
    return Guard(app, site, key)
