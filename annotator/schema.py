"""Compare a database with this release's migrations, and bring it up to date."""

from django.apps import apps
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
        if self.executor.connection.introspection.django_table_names(only_existing=True):
            self.executor.migrate(self.latest)
        else:
            self._create()

    def _create(self) -> None:
        """An empty database gets today's tables at once, which is several times quicker than replaying history."""
        recorder = self.executor.recorder
        recorder.ensure_schema()
        with self.executor.connection.schema_editor() as editor:
            for model in apps.get_models():
                if model._meta.managed:
                    editor.create_model(model)
            for app, name in self.executor.loader.graph.nodes:
                recorder.record_applied(app, name)
