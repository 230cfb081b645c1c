from concurrent.futures import ThreadPoolExecutor

from planner.sheet.last_answer import LastAnswer


def test_a_study_starts_from_the_windows_answer_and_does_not_displace_it():
    last = LastAnswer()
    assert last.get() is None
    last.keep("window")
    with ThreadPoolExecutor(1) as study:
        assert study.submit(last.get).result() == "window"
        study.submit(last.keep, "study").result()
        assert (last.get(), study.submit(last.get).result()) == ("window", "study")
