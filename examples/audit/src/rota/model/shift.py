from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Shift:
    nurse: str
    day: date
    ward: str
