"""Compare a database with this release's migrations, and bring it up to date."""

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from labeling.errors import Conflict


class Schema:
    def __init__(self, database: BaseDatabaseWrapper, described_as: str = "The database") -> None:
        self.executor = MigrationExecutor(database)
        loader = self.executor.loader
        self.latest = loader.graph.leaf_nodes()
        self.is_current = not self.executor.migration_plan(self.latest)
        if any(app == "labeling" for app, _ in loader.applied_migrations.keys() - loader.disk_migrations.keys()):
            raise Conflict(f"{described_as} comes from a newer release of Goldfinch. Upgrade Goldfinch to open it.")

    def migrate(self) -> None:
        self.executor.migrate(self.latest)
