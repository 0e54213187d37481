STOPS = {"HBR": "Harbour", "MKT": "Market Square"}


def stop_name(code):
    return STOPS.get(code.strip().upper(), code)
