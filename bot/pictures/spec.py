"""Any picture, as plain data."""

from typing import Annotated

from pydantic import Field

from bot.pictures.body_spec import BodyPicture
from bot.pictures.chart_spec import ChartPicture
from bot.pictures.map_spec import MapPicture

Picture = Annotated[BodyPicture | MapPicture | ChartPicture, Field(discriminator="kind")]
