def render(departures):
    return "\n".join(f"{time}  {route}" for time, route in departures)
