"""What `throng run` and `throng check` say of a timetable."""
import zipfile

import pytest

from harness import Run, call

STREET = """<osm version="0.6">
<node id="1" lat="60" lon="24.995"/><node id="2" lat="60" lon="25.005"/>
<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="secondary"/></way>
</osm>"""
# Only the last date has a bus on the map.
TABLES = {
    "routes": "route_id,route_short_name,route_type\nr,7,704\nd,Dial-a-ride,715",
    "calendar_dates": "service_id,date,exception_type\nfirst,20240301,1\nlater,20240305,1",
    "trips": "route_id,service_id,trip_id\nr,first,elsewhere\nr,later,here\nd,later,by_phone",
    "stops": "stop_id,stop_name,stop_lat,stop_lon\n"
             "w,West,59.99995,24.997\ne,East,59.99995,25.003\na,A,61,25\nb,B,61,25.01",
    "stop_times": "trip_id,stop_sequence,stop_id,departure_time,start_pickup_drop_off_window\n"
                  "here,2,e,8:01:20\nelsewhere,1,a,8:00:30\nelsewhere,2,b,8:01:20\n"
                  "here,1,w,8:00:30\nby_phone,1,w,,8:00:00\nby_phone,2,e,,8:00:00"}


@pytest.fixture
def feed(tmp_path):
    with zipfile.ZipFile(tmp_path / "feed.zip", "w") as archive:
        for name, text in TABLES.items():
            archive.writestr(f"export/{name}.txt", text)
    return tmp_path / "feed.zip"


def run_with(feed, *options):
    (feed.parent / "street.osm").write_text(STREET)
    done = call("run", feed.parent / "street.osm", "--gtfs", feed, "--duration", "90s",
                "--speed", "max", "--out", feed.parent / "out", *options)
    assert done.returncode == 0, done.stderr
    return done, Run(feed.parent / "out")


def test_the_default_date_has_a_bus_on_the_map_and_is_printed_and_reported(feed):
    done, run = run_with(feed)
    calls = [event["what"] for event in run.events() if event["type"] == "called"]
    assert calls == ["West", "East"]
    assert "Tuesday 2024-03-05" in done.stdout
    assert run.summary()["date"] == "2024-03-05"
    assert "Tuesday 2024-03-05" in (run.out / "report.html").read_text()


@pytest.mark.parametrize("options, words", [
    (("--buses", "false"), "--buses is false"),
    (("--start", "12:00"), "no bus is on this map between 12:00 and 12:01"),
    ((), '"Dial-a-ride": it has service on demand in the trip "by_phone"')])
def test_what_does_not_run_gets_a_warning(feed, options, words):
    assert words in run_with(feed, *options)[0].stderr


def test_check_names_the_trips_on_demand(feed):
    done = call("check", feed)
    assert done.returncode == 0 and "by_phone" in done.stderr


def test_a_zip_of_several_feeds_is_refused(feed):
    with zipfile.ZipFile(feed, "a") as archive:
        archive.writestr("last year/stop_times.txt", "")
    done = call("check", feed)
    assert done.returncode == 2 and "holds several feeds" in done.stderr
