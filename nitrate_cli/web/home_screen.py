"""What a phone needs to keep the pages as an app."""

from fastapi import APIRouter
from starlette.responses import JSONResponse, Response

from nitrate_cli.web.site import ASSETS

router = APIRouter()


@router.get("/manifest.json")
async def manifest() -> Response:
    icon = {"src": "icon.png", "sizes": "512x512", "type": "image/png", "purpose": "any maskable"}
    app = {"name": "nitrate", "start_url": "./", "display": "standalone", "icons": [icon]}
    colours = {"background_color": "#f2f6f6", "theme_color": "#f2f6f6"}
    return JSONResponse(app | colours, media_type="application/manifest+json")


@router.get("/icon.png")
async def icon() -> Response:
    return Response((ASSETS / "icon.png").read_bytes(), media_type="image/png")
