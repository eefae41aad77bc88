"""What must hold for any logbook."""

import math
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nitrate_cli import Logbook
from tests.tanks.logs import TODAY, histories, kept, log_text, status_of

with_a_folder = settings(max_examples=60, suppress_health_check=list(HealthCheck))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tank.csv"


@with_a_folder
@given(histories(), st.sampled_from([80, 160, ">160"]), st.lists(st.integers(1, 60), max_size=3))
def test_a_high_reading_alerts_until_the_rules_clear_it(path, history, reading, percents):
    changes = [(0, "water change", f"{percent}%") for percent in percents]
    found = status_of(path, *history, (0, "tank test", reading), *changes, limit=40)
    with_pure_water = float(str(reading).lstrip(">")) * math.prod(1 - p / 100 for p in percents)
    if with_pure_water > 40 or reading == ">160":
        assert "Nitrate read" in found.message
    retested = status_of(path, *history, (0, "tank test", reading), (0, "tank test", 20), limit=40)
    assert "Nitrate read" not in retested.message


DAMAGE = [
    lambda cells: [*cells[:3], "1o"],
    lambda cells: [*cells[:3], f'"{cells[3]}'],
    lambda cells: [*cells[:3], "1", "5"],
    lambda cells: [*cells[:3], "#REF!"],
    lambda cells: [*cells[:2], cells[2][:2] + cells[2][3:], cells[3]],
    lambda cells: [*cells[:2], "", cells[3]],
    lambda cells: [cells[0], "2026-13-45", *cells[2:]],
    lambda cells: [cells[0], cells[1].replace("2026", "2062"), *cells[2:]],
    lambda cells: [";".join(cells)],
    lambda cells: cells[:2] + cells[3:],
]


@settings(with_a_folder, max_examples=80)
@given(histories(), histories(), st.sampled_from(DAMAGE), st.data())
def test_breaking_a_row_never_turns_an_alert_into_silence(path, first, second, damage, data):
    rows = [(name, *row) for name, own in (("a", first), ("b", second)) for row in own]
    lines = log_text(*rows).splitlines()

    def reasons():
        path.write_text("\n".join(lines) + "\n")
        return {status.tank: set(status.reasons) for status in Logbook(path).status(TODAY)}

    before, at = reasons(), data.draw(st.integers(1, len(rows)))
    lines[at] = ",".join(damage(lines[at].split(",")))
    after, other = reasons(), "b" if rows[at - 1][0] == "a" else "a"
    assert all(after[name] for name in before if before[name])
    assert before[other] <= after[other]


@with_a_folder
@given(st.sampled_from([5, 10, 20]), st.integers(30, 50), st.integers(4, 20), st.booleans())
def test_healthy_tanks_stay_silent(nitrate, path, reading, percent, weeks, tinged):
    others = [(1, "ammonia", 0.25 * tinged), (1, "nitrite", 0), (1, "ph", 8.2), (1, "fed", "")]
    path.write_text(log_text(*kept(reading, f"{percent}%", weeks), *others))
    for command in ("status", "forecast"):
        result = nitrate(command, path, "--alert", "--as-of", TODAY)
        assert (result.status, result.said) == (0, "")


@settings(with_a_folder, max_examples=30)
@given(histories())
def test_every_way_of_asking_gives_one_answer(nitrate, path, history):
    found, arguments = status_of(path, *history), [path, "--as-of", TODAY]
    (row,) = nitrate("status", *arguments, "--format", "json").json
    assert (row["state"], row["message"]) == (found.state, found.message)
    for name in ("next_test", "change_on", "dose_on"):
        assert row[name] == (getattr(found, name) and str(getattr(found, name)))
    for name in ("change_percent", "dose_ppm", "nitrate"):
        assert (row[name] or 0) == pytest.approx(getattr(found, name) or 0, rel=1e-5)
    assert (row["change_on"] is None) or f"{row['change_percent']:g}%" in found.message

    plan = nitrate("plan", *arguments).said
    assert all(each.text in plan for each in (*found.worth_telling, *found.steps))
    alert = nitrate("forecast", *arguments, "--alert")
    assert alert.status == nitrate("status", *arguments, "--alert").status == 3 * bool(found.alerts)
    assert not found.alerts or all(step.text in alert.said for step in found.steps)


def most_by_the_table(history, marine, largest):
    """The manual's table of the most in a day, written out apart from the code under test."""
    limit = float(history[1][2].split()[-1])
    changes = [(ago, int(v[:-1])) for ago, event, v in history if event == "water change"]

    def neglected_over(event, edge):
        run = []
        for ago, _, value in reversed([row for row in history if row[1] == event]):
            number = {">160": 161, "10 to 20": 15, "40 x4": 160}.get(value, value)
            if number <= edge:
                break
            run.append((ago, number))
        changed = run and sum(p for ago, p in changes if 0 < ago - run[-1][0] <= 28)
        return run[0][1] / edge if run and changed < 25 else 0

    nitrate = neglected_over("tank test", limit)
    acid = [value for _, event, value in history if event == "ph"][-1:] == [6.0]
    if acid and (nitrate or neglected_over("ammonia", 0.25)):
        return min(15, largest or 100)
    practised = sorted(percent for ago, percent in changes if ago < 56)[-2:-1]
    return largest or max([25 if marine or nitrate >= 2 else 50, *practised])


@settings(with_a_folder, max_examples=40)
@given(histories(), st.booleans(), st.sampled_from([0, 0, 10, 30]), st.booleans())
def test_advice_that_is_followed_daily_is_safe(path, history, marine, largest, on_sundays):
    stated = [("salinity", 35)] * marine + [("change day", "sunday")] * on_sundays
    stated += [("largest change", f"{largest}%")] * bool(largest)
    rows = [*history[:3], *((70, *each) for each in stated), *history[3:]]
    log = Logbook(path)
    for passed in range(12):
        day = TODAY + timedelta(passed)
        for _ in range(4):  # the keeper asks again after each thing done
            path.write_text(log_text(*rows))
            (found,) = log.status(day)
            assert all(step.day >= day for step in found.steps)
            assert min(filter(None, (found.next_test, found.change_on, found.dose_on))) >= day
            poisoned = "can kill fish" in found.message
            if found.change_on == day:
                rows.append((-passed, "water change", f"{found.change_percent:.0f}%"))
                so_far = [(ago + passed, *rest) for ago, *rest in rows]
                today = sum(int(v[:-1]) for ago, e, v in so_far if (ago, e) == (0, "water change"))
                assert today <= most_by_the_table(so_far[:-1], marine, largest)
                assert poisoned or not on_sundays or day.weekday() == 6
            elif found.dose_on == day:
                rows.append((-passed, "dose", f"{found.dose_ppm:g} ppm"))
            else:
                break
            before = log.forecast(0, day)[0].ahead
            path.write_text(log_text(*rows))
            after = log.forecast(0, day)[0].ahead
            if found.change_on == day:
                assert poisoned or after.nitrate.value[0] < before.nitrate.value[0]
            else:
                assert after.p_above[0] < 0.5 or "the usual" in found.message
        else:
            pytest.fail(f"The advice for {day} never ends: {found.message}")
