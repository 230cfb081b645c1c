import math
import random

import numpy as np
import pytest

from planner.errors import InputError
from planner.progress import Cancelled
from planner.studies.queue.curve import wait_curve
from planner.studies.queue.jobs import queued, with_demand, with_speed
from planner.studies.queue.log import queue_log
from planner.studies.queue.scheduler import job_waits
from planner.studies.queue.waits import Waits, fewest_gpus, percentile, replay
from planner.studies.usage import LoggedRun
from tests.queue_logs import DAY, HOUR, campus_jobs

MONDAY = 4 * DAY
"""5 January 1970."""


def jobs_of(rows):
    return queued(*zip(*rows, strict=True))


# Each job is submit, GPUs, run and limit, on 8 GPUs.
WORKED = {
    "GPUs freed at a moment serve a job that arrives then": ([(0, 8, 10, 10), (10, 8, 5, 5)], [0, 0]),
    "a job may end just as the head is due": ([(0, 6, 10, 10), (1, 8, 5, 5), (2, 2, 8, 8)], [0, 9, 0]),
    "but not a second later": ([(0, 6, 10, 10), (1, 8, 5, 5), (2, 2, 1, 9)], [0, 9, 13]),
    "spare GPUs are given once": ([(0, 4, 10, 10), (1, 6, 5, 5), (1, 2, 50, 50), (1, 2, 50, 50)], [0, 9, 0, 14]),
    "a short job leaves the spare GPUs": ([(0, 4, 10, 10), (1, 6, 5, 5), (1, 2, 3, 3), (1, 2, 50, 50)], [0, 9, 0, 0]),
    "all that end with the reservation count": (
        [(0, 3, 10, 10), (0, 3, 10, 10), (1, 5, 5, 5), (1, 2, 50, 50)],
        [0, 0, 9, 0],
    ),
    "a generous limit lets others delay the head": ([(0, 6, 10, 40), (1, 8, 5, 5), (2, 2, 30, 30)], [0, 31, 0]),
    "backfill takes the earlier job, not the smaller": (
        [(0, 5, 20, 20), (1, 8, 5, 5), (2, 3, 4, 4), (2, 1, 4, 4)],
        [0, 19, 0, 4],
    ),
    "an overrun is not cut short, and no job is empty": ([(0, 8, 10, 3), (0, 8, 0, 0), (0, 8, 1, 1)], [0, 10, 11]),
}


@pytest.mark.parametrize("case", WORKED)
def test_worked_waits(case):
    rows, waits = WORKED[case]
    assert job_waits(jobs_of(rows), 8).tolist() == waits


def ticking(rows, pool):
    """Looks at every second, and finds the reservation by trying each later one."""
    starts, now = {}, 0
    while len(starts) < len(rows):

        def left(moment, length):
            return pool - sum(rows[job][1] for job, start in starts.items() if start + rows[job][length] > moment)

        def left_as_promised(moment, now=now):
            running = (job for job, start in starts.items() if start + rows[job][2] > now)
            return pool - sum(rows[job][1] for job in running if starts[job] + rows[job][3] > moment)

        head = due = None
        for job, (submit, gpus, _, _) in enumerate(rows):
            if job in starts or submit > now:
                continue
            if gpus <= left(now, 2):
                starts[job] = now
                if head is not None and left_as_promised(due) < rows[head][1]:
                    del starts[job]
            elif head is None:
                head, due = job, next(t for t in range(now, now + 100) if left_as_promised(t) >= gpus)
        now += 1
    return [starts[job] - row[0] for job, row in enumerate(rows)]


def test_waits_equal_those_of_a_simulation_by_the_second():
    chance = random.Random(5)
    for _ in range(400):
        pool, rows = chance.randint(1, 9), []
        for submit in sorted(chance.choices(range(chance.choice((3, 15, 60))), k=chance.randint(1, 22))):
            run = chance.randint(1, 8)
            gpus = min(chance.randint(1, pool), chance.randint(1, pool))
            rows.append((submit, gpus, run, run + chance.choice((0, 0, 1, 4, 12))))
        assert job_waits(jobs_of(rows), pool).tolist() == ticking(rows, pool), (pool, rows)


@pytest.mark.parametrize(("servers", "load"), [(1, 0.6), (4, 0.7), (16, 0.8)])
def test_random_single_gpu_jobs_wait_as_erlang_c_says(servers, load):
    count, run, offered, chance = 150_000, 10_000, servers * load, np.random.default_rng(servers)
    submit = chance.exponential(run / offered, count).cumsum()
    jobs = queued(submit, np.ones(count), chance.exponential(run, count), np.zeros(count))
    all_busy = offered**servers / math.factorial(servers) / (1 - load)
    queues = all_busy / (all_busy + sum(offered**n / math.factorial(n) for n in range(servers)))
    once_queued, result = run / (servers - offered), replay(jobs, servers)
    assert result.waits.mean_wait == pytest.approx(queues * once_queued, rel=0.1)
    assert result.waits.p90_wait == pytest.approx(once_queued * math.log(queues / 0.1), rel=0.1)
    assert result.utilisation == pytest.approx(load, rel=0.02)


def test_the_figures_of_a_replay():
    # The three that fit run in turn from 0, 10 and 40, and do 40, 90 and 20 GPU-seconds of work.
    result = replay(jobs_of([(0, 4, 10, 0), (0, 5, 99, 0), (2, 3, 30, 0), (4, 2, 10, 0)]), 4)
    assert (result.jobs, result.too_large, result.utilisation) == (3, 1, 150 / 200)
    assert result.waits == Waits(14.667, 8, 36, 36, (8 * 90 + 36 * 20) / 150, 36)
    assert replay(jobs_of([(0, 5, 1, 0)]), 4).waits is None


def test_a_percentile_is_some_jobs_own_wait():
    assert [percentile(np.arange(count, 0, -1), 90) for count in (1, 10, 11)] == [1, 9, 10]


def test_a_queue_never_clears_only_if_work_outruns_the_pool_and_is_left_waiting():
    hourly = jobs_of([(hour * HOUR, 1, 3 * HOUR, 0) for hour in range(100)])
    assert [replay(hourly, gpus).never_clears for gpus in (2, 3, 4)] == [True, False, False]
    assert not replay(jobs_of([(0, 1, DAY, 0)] * 5), 1).never_clears


def test_ties_keep_the_files_order_and_runs_with_no_submit_time_are_counted():
    runs = [(3, 50, 9, None, 70), (2, 50, 0, 60, None), (8, None, 5, 5, 0), (1, 20, 7, 5, 20)]
    log = queue_log([LoggedRun(*run) for run in runs])
    assert (log.jobs.gpus.tolist(), log.jobs.estimate.tolist(), log.untimed) == ([1, 3, 2], [7, 9, 60], 1)
    assert (log.recorded.p50_wait, log.recorded.p90_wait) == (0, 20)


def test_copies_keep_their_week_their_hour_and_their_kind_of_day():
    thursday, sunday = MONDAY + 3 * DAY + HOUR, MONDAY + 6 * DAY + HOUR
    grown = with_demand(jobs_of([(thursday, 1, 5, 0), (sunday, 2, 5, 0)]), 300)
    days = (grown.submit - MONDAY - HOUR) / DAY
    assert list(zip(days, grown.gpus, strict=True)) == [(0, 1), (2, 1), (3, 1), (5, 2), (6, 2), (6, 2)]


def test_a_part_of_the_demand_copies_whole_batches_by_their_rank():
    # The ranks 0 to 3 give 50, 11, 72 and 33, so 40% more copies the second and the fourth largest.
    rows = [
        (MONDAY, 9, 5, 0),
        (MONDAY + 1, 4, 5, 0),
        (MONDAY + 1, 3, 5, 0),
        (MONDAY + 2, 1, 5, 0),
        (MONDAY + 3, 5, 5, 0),
    ]
    assert with_demand(jobs_of(rows), 140).gpus.tolist() == [9, 4, 3, 1, 5, 4, 3, 1]
    assert with_demand(jobs_of(rows), 40).gpus.tolist() == [4, 3, 1]


def test_a_demand_that_makes_too_many_jobs_is_refused():
    with pytest.raises(InputError, match="makes 20,000,000 jobs"):
        with_demand(jobs_of([(0, 1, 1, 1)] * 2000), 1_000_000)


def test_faster_gpus_round_times_up():
    quick = with_speed(jobs_of([(7, 2, 10, 31), (8, 1, 1, 0)]), 300)
    assert (quick.submit.tolist(), quick.run.tolist(), quick.estimate.tolist()) == ([7, 8], [4, 1], [11, 1])


def test_the_fewest_gpus_go_in_steps_and_hold_the_largest_job():
    twenty = jobs_of([(0, 1, HOUR, 0)] * 20)
    # The eighteenth job must start in the first round, or in the second.
    assert [fewest_gpus(twenty, *asked) for asked in ((0, 1), (0, 8), (HOUR, 1), (HOUR, 4))] == [18, 24, 9, 12]
    assert fewest_gpus(jobs_of([(0, 10, 5, 0), (0, 10, 5, 0)]), DAY, 4) == 12


def test_the_search_stops_at_the_first_size_that_fails_though_a_smaller_one_passes():
    jobs = jobs_of(campus_jobs(300, 3))
    waits = {gpus: replay(jobs, gpus).waits.p90_wait for gpus in range(jobs.largest, jobs.peak_gpus + 1)}
    dip = next(g for g in sorted(waits, reverse=True)[1:] if waits[g] < waits[g + 1])
    assert fewest_gpus(jobs, waits[dip], 1) > dip + 1


@pytest.mark.parametrize("gpus", [16, 10_000])
def test_a_replay_reports_progress_and_can_be_cancelled(gpus):
    jobs, shares = jobs_of(campus_jobs(9000, 30)), []

    def stop_halfway(share):
        shares.append(share)
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        replay(jobs, gpus, stop_halfway)
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] < 1


def test_the_curve_holds_true_replays_from_a_full_pool_to_one_with_no_wait():
    jobs = jobs_of(campus_jobs(2000, 28))
    curve = dict(wait_curve(jobs, 37))
    assert 37 in curve and len(curve) <= 22 and curve[max(curve)] == 0
    assert jobs.arriving_gpus <= min(curve) < 1.2 * jobs.arriving_gpus
    assert all(replay(jobs, gpus).waits.p90_wait == wait for gpus, wait in curve.items() if gpus >= jobs.largest)


def test_below_the_largest_job_the_curve_goes_on_with_more_demand():
    jobs = jobs_of([*campus_jobs(1000, 28), (9 * DAY, 48, HOUR, HOUR)])
    curve = dict(wait_curve(jobs, 48))
    assert min(curve) == 16 and curve[16] == replay(with_demand(jobs, 300), 48).waits.p90_wait > curve[48]


def test_the_curve_rises_where_the_work_runs_on_after_the_last_submission():
    # A job an hour for 20 hours, each of 10: work arrives for 10.5 GPUs, and keeps 200 / 29 = 6.9 busy.
    jobs = jobs_of([(hour * HOUR, 1, 10 * HOUR, 10 * HOUR) for hour in range(20)])
    # On 7 GPUs, the second seven wait 3 hours each and the last six wait 6.
    assert wait_curve(jobs, 10) == [(7, 6 * HOUR), (8, 4 * HOUR), (9, HOUR), (10, 0)]
