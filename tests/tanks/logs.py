"""Random logbooks, and answers about them."""

from datetime import date, timedelta

from hypothesis import strategies as st

from nitrate_cli import Logbook

TODAY = date(2026, 6, 1)  # a Monday
API = [0, 5, 10, 20, 40, 80, 160]


def log_text(*rows):
    """From (days ago, event, value), with a tank's name first if there are several."""
    head = "tank," * (len(rows[0]) == 4)
    lines = (",".join(map(str, [*name, TODAY - timedelta(ago), e, v])) for *name, ago, e, v in rows)
    return f"{head}date,event,value\n" + "".join(f"{line}\n" for line in lines)


def kept(reading=20, change="40%", weeks=8, tap=5):
    """A tank that has been tested and changed each week, until a week ago."""
    rows = [(7 * weeks, "kit", "api"), (7 * weeks, "tap test", tap)]
    for ago in range(7 * weeks, 0, -7):
        rows += [(ago, "tank test", reading), (ago, "water change", change)]
    return rows


def status_of(path, *rows, **options):
    path.write_text(log_text(*rows))
    return Logbook(path, **options).status(TODAY)[0]


events = st.one_of(
    st.tuples(st.just("tank test"), st.sampled_from([*API, ">160", "10 to 20", "40 x4"])),
    st.tuples(st.just("tank test"), st.sampled_from(API[1:5])),
    st.tuples(st.just("water change"), st.sampled_from(["2%", "10%", "25%", "50%", "70%"])),
    st.tuples(st.just("tap test"), st.sampled_from(API[:4])),
    st.tuples(st.just("dose"), st.sampled_from(["2 ppm", "10 ppm"])),
    st.tuples(st.sampled_from(["ammonia", "nitrite"]), st.sampled_from([0, 0, 0.25, 2])),
    st.tuples(st.just("ph"), st.sampled_from([6.0, 7.4])),
)


@st.composite
def histories(draw, days=70):
    dated = draw(st.lists(st.tuples(st.integers(0, days), events), min_size=1, max_size=14))
    rows = sorted(((ago, *event) for ago, event in dated), key=lambda row: -row[0])
    limit = draw(st.sampled_from(["20", "40", "10 to 40"]))
    return [(days, "kit", "api"), (days, "limit", limit), (days, "tank test", 10), *rows]
