#!/usr/bin/python3
"""A service that makes it rain, with two message types of its own. The controller knows neither.

    build/throng run examples/weather.toml &
    export PYTHONPATH=clients/python
    examples/python/weather.py serve &
    examples/python/weather.py shower 60
    examples/python/weather.py forecast
"""
import argparse
import json

import throng


class Weather(throng.Service):
    name = "WEATHER"
    questions = ["weather.Forecast"]
    commands = ["weather.Shower"]

    def __init__(self) -> None:
        self.ticks_of_rain = 0

    def answer(self, type_name: str, payload: bytes) -> bytes:
        return json.dumps({"seconds_of_rain": self.ticks_of_rain / 10}).encode()

    def check(self, type_name: str, payload: bytes) -> None:
        if not payload.isdigit() or len(payload) > 5 or int(payload) == 0:
            raise throng.Refused("a shower lasts from 1 to 99999 seconds")

    def obey(self, type_name: str, payload: bytes) -> None:
        self.ticks_of_rain = int(payload) * 10
        self.say("it is raining")
        self.emit("started", "rain")

    def advance(self) -> None:
        if self.ticks_of_rain == 1:
            self.say("it is no longer raining")
            self.emit("ended", "rain")
        self.ticks_of_rain = max(self.ticks_of_rain - 1, 0)

    def save(self) -> bytes:
        return str(self.ticks_of_rain).encode()

    def restore(self, state: bytes) -> None:
        self.ticks_of_rain = int(state)


def main() -> None:
    parser = argparse.ArgumentParser(description="Makes it rain.")
    parser.add_argument("action", choices=["serve", "shower", "forecast"])
    parser.add_argument("seconds", nargs="?", default="60")
    parser.add_argument("--connect", help="a run directory or an endpoint (your newest cluster)")
    given = parser.parse_args()
    try:
        if given.action == "serve":
            return Weather().serve(given.connect)
        with throng.connect(given.connect) as city:
            if given.action == "shower":
                city.request("weather.Shower", given.seconds.encode())
            else:
                print(city.request("weather.Forecast").decode())
    except throng.ThrongError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
