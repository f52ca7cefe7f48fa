"""Local workers and a real Dask cluster give what one process gives."""

import json
import os
import socket
import subprocess
import sys
import time
from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace

import pytest

from eventcoref import WorkerError, parallel
from eventcoref.archive import batch
from eventcoref.parallel import TASKS_A_ROUND, ordered_map


def test_results_come_in_order_from_other_processes():
    results = list(ordered_map(lambda number: (number, os.getpid()), range(150), jobs=2))
    assert [number for number, _ in results] == list(range(150))
    assert os.getpid() not in {process for _, process in results}


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    results = ordered_map(abs, numbers, jobs=2)
    assert list(islice(results, 3)) == [0, 1, 2]
    results.close()
    assert next(numbers) <= 2 * TASKS_A_ROUND


def test_an_error_in_a_worker_is_raised_here():
    with pytest.raises(ValueError, match="three"):
        list(ordered_map(int, ["1", "2", "three"], jobs=2))


def test_a_worker_that_dies_is_reported():
    with pytest.raises(WorkerError, match="fewer --jobs"):
        list(ordered_map(os._exit, [1, 1], jobs=2))


def test_a_small_input_starts_no_workers(save):
    script = (
        "import sys; from eventcoref.cli import main; main(sys.argv[1:]); sys.exit('joblib' in sys.modules)"
    )
    words = ["convert", save("a.txt", "One."), save("b.txt", "Two."), "--jobs", "2"]
    assert subprocess.run([sys.executable, "-c", script, *words], capture_output=True).returncode == 0


def test_workers_end_with_a_killed_parent(spawn, save, articles):
    process = spawn("convert", save("many.jsonl", articles), "--jobs", 2)
    process.stdout.readline()
    process.kill()
    process.communicate(timeout=60)  # the pipes close once the last worker has gone
    assert process.returncode == -9


def test_two_jobs_give_the_output_of_one(command, save, articles, monkeypatch):
    monkeypatch.setattr(batch, "TASK_BYTES", 4000)  # many tasks from few articles
    for record in articles[:20]:
        save(f"in/{record['id']}.txt", record["text"])
    save("in/rest.jsonl", [*articles[20:40], "{broken", *articles[40:60]])
    one, two = (command("resolve", "in", "--format", "json", "--jobs", jobs) for jobs in (1, 2))
    assert len(one.records) == 60
    assert (two.status, two.out) == (1, one.out) and "rest.jsonl, line 21" in two.err


@pytest.fixture
def cluster(spawn, wait_until):
    """A scheduler and two workers on loopback, the workers in a folder from which no input can be found."""
    distributed = pytest.importorskip("distributed", reason="needs the extra 'dask'")
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {"module": "dask", "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    note = Path("scheduler.json")
    scheduler = spawn("scheduler", *loopback, "--port", 0, "--scheduler-file", note, **quiet)
    wait_until(lambda: note.exists() and note.read_text().rstrip().endswith("}"))
    address = json.loads(note.read_text())["address"]
    Path("elsewhere").mkdir()
    words = ["worker", address, *loopback, "--nthreads", 1, "--no-nanny", "--local-directory", "."]
    workers = {worker.pid: worker for worker in (spawn(*words, cwd="elsewhere", **quiet) for _ in range(2))}
    with distributed.Client(address, set_as_default=False, timeout=5) as client:
        client.wait_for_workers(2, timeout=120)
        by_address = {key: workers[pid] for key, pid in client.run(os.getpid).items()}
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=by_address, client=client)


def test_a_cluster_that_loses_a_worker_gives_the_output_of_one_process(
    cluster, command, spawn, save, articles, wait_until
):
    save("in/a.txt", articles[0]["text"])
    save("in/b.jsonl", articles[:200])
    run = spawn("resolve", "in", "--scheduler", cluster.address, "-o", "all.jsonl")
    address, worker = cluster.workers.popitem()
    wait_until(lambda: cluster.client.processing().get(address))
    worker.kill()
    assert run.wait(timeout=300) == 0
    assert Path("all.jsonl").read_text(encoding="utf-8") == command("resolve", "in", "--format", "json").out


def test_a_lost_scheduler_gives_an_error_and_no_false_result(cluster):
    results = ordered_map(time.sleep, [0, 600], scheduler=cluster.address)
    assert next(results) is None
    cluster.client.close()
    cluster.scheduler.kill()
    with pytest.raises(WorkerError, match="scheduler was lost"):
        next(results)


def test_a_scheduler_that_is_not_there_gets_one_line(command, save, monkeypatch):
    pytest.importorskip("distributed", reason="needs the extra 'dask'")
    monkeypatch.setattr(parallel, "CONNECTION_SECONDS", 0.5)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        assert "no Dask scheduler" in command("resolve", save("a.txt", "Text."), "--scheduler", address).line
