"""Real processes, on the database of this run. With PostgreSQL, also Redis and a Celery worker."""

import os
from contextlib import ExitStack

import pytest

from benchmarks.server import Server
from benchmarks.services import Redis, scratch_database
from benchmarks.visitor import Visitor
from tests.texts import FILIPINO, tagged, untagged


class Site:
    def __init__(self, folder, stack, program):
        self.redis, self.stack, env = None, stack, {}
        if postgres := os.environ.get("DATABASE_URL"):
            self.redis = stack.enter_context(Redis(program("redis-server")))
            env = {
                "DATABASE_URL": stack.enter_context(scratch_database(postgres)),
                "CELERY_BROKER_URL": self.redis.address,
                "TAGLOOP_SECRET_KEY": "a key for tests alone " * 3,
                "TAGLOOP_STORAGE": str(folder / "shared"),
                "TAGLOOP_WORKER_TIMEOUT": "4",
            }
        # The worker has a home of its own, as it would on another machine.
        self.web, self.elsewhere = (Server(folder / name, env=env) for name in ("web", "worker"))
        stack.enter_context(self.web)
        self.start_worker()
        self.lead = Visitor(self.web.address)
        self.lead.sign_up(self.web.first_account_link(), "lead")

    def start_worker(self):
        if self.redis:
            self.worker = self.stack.enter_context(self.elsewhere.worker())
        elif self.web.process.poll() is not None:
            self.web.start()

    def kill_worker(self):
        """Without a broker, the workers are the web process's children."""
        (self.worker if self.redis else self.web).kill()

    def project(self, name, **fields):
        fields = {"language": "fil", "tagset": "universal", "seed_size": 20, **fields}
        return self.lead.create_project(name=name, **fields)

    def project_in_round(self, name, **fields):
        project = self.project(name, **fields)
        self.lead.upload(project, "gold.txt", tagged(FILIPINO[:10]).encode(), "gold")
        self.lead.upload(project, "text.txt", untagged(FILIPINO[10:]).encode(), "text")
        return project

    def rounds(self, slug):
        return self.web.query(
            "SELECT number, state FROM rounds_round JOIN projects_project project"
            f" ON project.id = project_id WHERE slug = '{slug}' ORDER BY number"
        )


@pytest.fixture(scope="module")
def site(tmp_path_factory, program):
    with ExitStack() as stack:
        yield Site(tmp_path_factory.mktemp("site"), stack, program)


@pytest.fixture
def postgres():
    if not os.environ.get("DATABASE_URL"):
        pytest.skip("runs when DATABASE_URL names a PostgreSQL server")
    with scratch_database(os.environ["DATABASE_URL"]) as address:
        yield address
