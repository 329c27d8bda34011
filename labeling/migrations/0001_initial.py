import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import labeling.models.studies


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("concept", models.CharField(blank=True, max_length=60)),
                ("aliases", models.JSONField(default=list)),
                ("case_sensitive", models.JSONField(default=list)),
                ("matched", models.BooleanField(default=True)),
                ("excluded", models.BooleanField(default=False)),
                ("merged", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="FailedSignIn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("username", models.CharField(max_length=150)),
                ("address", models.CharField(max_length=64)),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=40)),
                ("title", models.CharField(max_length=120)),
                ("params", models.JSONField(default=dict)),
                ("lock", models.CharField(blank=True, max_length=80)),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        db_index=True,
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("step", models.TextField(blank=True)),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(null=True)),
                ("result", models.JSONField(null=True)),
                ("error", models.TextField(blank=True)),
                ("run_after", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("name", models.CharField(max_length=120)),
                ("language", models.CharField(default="en", max_length=12)),
                ("asks_tweets", models.BooleanField(default=True)),
                ("asks_targets", models.BooleanField(default=True)),
                ("ordered_labels", models.BooleanField(default=False)),
                ("overlap", models.PositiveSmallIntegerField(default=3)),
                ("votes_on_demand", models.BooleanField(default=False)),
                ("max_votes", models.PositiveSmallIntegerField(default=9)),
                ("random_start", models.PositiveIntegerField(default=100)),
                ("random_percent", models.PositiveSmallIntegerField(default=30)),
                ("practice_cards", models.PositiveSmallIntegerField(default=0)),
                ("check_percent", models.PositiveSmallIntegerField(default=0)),
                ("learner", models.CharField(default="default", max_length=40)),
                ("draw", models.JSONField(blank=True, null=True)),
                ("is_demo", models.BooleanField(default=False)),
                ("seed", models.PositiveIntegerField(default=labeling.models.studies.new_seed)),
                ("served", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("preview", "Preview"),
                            ("loading", "Loading"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("undoing", "Undoing"),
                        ],
                        default="preview",
                        max_length=8,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("uploads", models.JSONField(default=list)),
                ("choices", models.JSONField(default=dict)),
                ("made", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                ("seed", models.PositiveIntegerField(default=labeling.models.studies.new_seed)),
                ("size", models.PositiveIntegerField(default=0)),
                ("sampled", models.PositiveIntegerField(default=0)),
                ("reached", models.FloatField(default=0)),
                ("besides", models.PositiveIntegerField(default=0)),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LeftOutRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.CharField(max_length=255)),
                ("line", models.PositiveBigIntegerField()),
                ("reason", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="left_out", to="labeling.import"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                (
                    "role",
                    models.CharField(
                        choices=[("annotator", "Annotator"), ("reviewer", "Reviewer"), ("manager", "Manager")],
                        default="annotator",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("active", "Active"), ("paused", "Paused"), ("removed", "Removed")],
                        default="active",
                        max_length=8,
                    ),
                ),
                ("set_aside", models.BooleanField(default=False)),
                ("simulated", models.BooleanField(default=False)),
                (
                    "current_pass",
                    models.CharField(
                        choices=[
                            ("both", "Tweets and targets"),
                            ("tweets", "Tweets only"),
                            ("targets", "Targets only"),
                        ],
                        default="both",
                        max_length=8,
                    ),
                ),
                ("caught_up_to", models.DateTimeField(null=True)),
                ("unblinded_through", models.PositiveBigIntegerField(default=0)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="labeling.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="created_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.member"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="created_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.member"
            ),
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spans", models.JSONField(default=list)),
                ("marked", models.BooleanField(db_default=False)),
                (
                    "route",
                    models.CharField(
                        choices=[
                            ("random", "Random"),
                            ("uncertain", "Uncertain"),
                            ("picked", "Picked"),
                            ("imported", "Imported"),
                        ],
                        db_default="",
                        max_length=10,
                    ),
                ),
                ("run", models.PositiveIntegerField(null=True)),
                ("on_demand", models.BooleanField(db_default=False)),
                ("out_of_turn", models.BooleanField(db_default=False)),
                ("closed", models.BooleanField(db_default=False)),
                ("excluded", models.BooleanField(db_default=False)),
                (
                    "flag",
                    models.CharField(
                        choices=[
                            ("noted", "An annotator left a note"),
                            ("doubted", "The model doubts it"),
                            ("sent", "Sent to review"),
                        ],
                        db_default="",
                        max_length=8,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Not asked yet"),
                            ("open", "Collecting votes"),
                            ("stuck", "Nobody is left to answer"),
                            ("agreed", "Agreed"),
                            ("disputed", "Disputed"),
                            ("dismissed", "Not this entity"),
                            ("closed", "Closed without votes"),
                            ("decided", "Decided"),
                            ("excluded", "Excluded"),
                        ],
                        db_default="waiting",
                        max_length=10,
                    ),
                ),
                ("complete", models.BooleanField(db_default=False)),
                (
                    "entity",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="targets",
                        to="labeling.entity",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="labeling.question",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="labeling.import",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="labeling.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("concept", models.CharField(blank=True, max_length=60)),
                ("aliases", models.JSONField(default=list)),
                ("count", models.PositiveIntegerField()),
                ("examples", models.JSONField(default=list)),
                ("rejected", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="proposals", to="labeling.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "purpose",
                    models.CharField(
                        choices=[("first-account", "First Account"), ("invitation", "Invitation"), ("reset", "Reset")],
                        max_length=16,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[("annotator", "Annotator"), ("reviewer", "Reviewer"), ("manager", "Manager")],
                        max_length=10,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("spent", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="labeling.member",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="labeling.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60)),
                ("former_names", models.JSONField(default=list)),
                (
                    "polarity",
                    models.CharField(
                        blank=True,
                        choices=[("negative", "Negative"), ("neutral", "Neutral"), ("positive", "Positive")],
                        max_length=8,
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("retired", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="labels", to="labeling.study"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.AddField(
            model_name="job",
            name="study",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="labeling.study"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="labeling.study"
            ),
        ),
        migrations.CreateModel(
            name="Guidelines",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("author", models.CharField(blank=True, max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="guidelines", to="labeling.study"
                    ),
                ),
            ],
            options={
                "get_latest_by": "version",
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("actor", models.CharField(max_length=150)),
                ("subject", models.CharField(max_length=20)),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="labeling.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="entity",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="entities", to="labeling.study"
            ),
        ),
        migrations.CreateModel(
            name="EncoderStatus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.TextField()),
                ("problem", models.TextField(blank=True)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="labeling.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField(db_default="")),
                ("is_example", models.BooleanField(db_default=False)),
                (
                    "cleared_flag",
                    models.CharField(
                        choices=[
                            ("noted", "An annotator left a note"),
                            ("doubted", "The model doubts it"),
                            ("sent", "Sent to review"),
                        ],
                        db_default="",
                        max_length=8,
                    ),
                ),
                ("decided_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="labeling.import",
                    ),
                ),
                (
                    "label",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="decisions",
                        to="labeling.label",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="decisions",
                        to="labeling.member",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="decisions", to="labeling.question"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="labeling.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("labels", models.JSONField()),
                ("tests", models.JSONField()),
                ("shares", models.JSONField()),
                ("labelled", models.PositiveIntegerField()),
                ("scored", models.PositiveIntegerField()),
                ("basis", models.CharField(max_length=6)),
                ("withheld", models.PositiveIntegerField()),
                ("inputs", models.JSONField(null=True)),
                ("pending", models.JSONField()),
                ("results", models.JSONField(default=dict)),
                ("obstacles", models.JSONField(default=dict)),
                ("used_encoder", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="comparisons", to="labeling.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("encoder_key", models.CharField(max_length=40)),
                ("level", models.CharField(max_length=6)),
                ("keys", models.BinaryField()),
                ("urgent", models.BooleanField(default=False)),
                ("file", models.CharField(blank=True, max_length=200)),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.job"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="labeling.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tweet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.CharField(max_length=200)),
                ("text", models.TextField()),
                ("author", models.TextField(db_default="")),
                ("posted_at", models.DateTimeField(null=True)),
                ("language", models.TextField(db_default="")),
                ("extra", models.JSONField(null=True)),
                ("group", models.BigIntegerField()),
                ("is_copy", models.BooleanField(db_default=False)),
                ("position", models.FloatField()),
                ("drawn", models.BooleanField(db_default=False)),
                ("started", models.BooleanField(db_default=False)),
                ("in_sample", models.BooleanField(db_default=False)),
                (
                    "route",
                    models.CharField(
                        choices=[
                            ("random", "Random"),
                            ("uncertain", "Uncertain"),
                            ("picked", "Picked"),
                            ("imported", "Imported"),
                        ],
                        db_default="",
                        max_length=10,
                    ),
                ),
                ("excluded", models.BooleanField(db_default=False)),
                ("erased", models.BooleanField(db_default=False)),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tweets",
                        to="labeling.import",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tweets",
                        to="labeling.study",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="question",
            name="tweet",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="labeling.tweet",
            ),
        ),
        migrations.CreateModel(
            name="Lineup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "route",
                    models.CharField(
                        choices=[
                            ("random", "Random"),
                            ("uncertain", "Uncertain"),
                            ("picked", "Picked"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                ("run", models.PositiveIntegerField(null=True)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lineup",
                        to="labeling.study",
                    ),
                ),
                (
                    "tweet",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lineup", to="labeling.tweet"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Card",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("question_ids", models.JSONField()),
                (
                    "kind",
                    models.CharField(
                        choices=[("regular", "Regular"), ("practice", "Practice"), ("check", "Check")],
                        default="regular",
                        max_length=8,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("answered", "Answered"),
                            ("skipped", "Skipped"),
                            ("lapsed", "Lapsed"),
                        ],
                        default="open",
                        max_length=8,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("leased_until", models.DateTimeField()),
                ("dealt_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cards",
                        to="labeling.member",
                    ),
                ),
                (
                    "tweet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="cards", to="labeling.tweet"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("counted", "Counted"),
                            ("surplus", "Surplus"),
                            ("practice", "Practice"),
                            ("check", "Check"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_default="counted",
                        max_length=10,
                    ),
                ),
                (
                    "route",
                    models.CharField(
                        choices=[
                            ("random", "Random"),
                            ("uncertain", "Uncertain"),
                            ("picked", "Picked"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                ("run", models.PositiveIntegerField(null=True)),
                ("guidelines_version", models.PositiveIntegerField(null=True)),
                ("note", models.TextField(db_default="")),
                ("seconds", models.FloatField(null=True)),
                ("cast_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "label",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="votes",
                        to="labeling.label",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="votes",
                        to="labeling.member",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="votes",
                        to="labeling.question",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="labeling.import",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="votes", to="labeling.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PastVote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("guidelines_version", models.PositiveIntegerField(null=True)),
                ("cast_at", models.DateTimeField()),
                (
                    "label",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="labeling.label"
                    ),
                ),
                (
                    "vote",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="history", to="labeling.vote"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Abstention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.CharField(choices=[("skipped", "Skipped"), ("revealed", "Revealed")], max_length=8)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="abstentions", to="labeling.member"
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="abstentions",
                        to="labeling.question",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("question", "member", "reason"), name="one_abstention")
                ],
            },
        ),
        migrations.CreateModel(
            name="SearchSlice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("bit", models.PositiveSmallIntegerField()),
                ("first", models.PositiveBigIntegerField()),
                ("bits", models.BinaryField()),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slices",
                        to="labeling.import",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source", "bit", "first"), name="one_slice_per_block")],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=40)),
                ("revision", models.PositiveBigIntegerField()),
                ("data", models.JSONField()),
                ("computed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="snapshots", to="labeling.study"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "name"), name="one_snapshot_per_name")],
            },
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("free_from", models.DateTimeField(null=True)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slots",
                        to="labeling.member",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slots",
                        to="labeling.question",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slots",
                        to="labeling.study",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("free_from__isnull", False)),
                        fields=["study", "free_from"],
                        name="open_slots",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("question", "number"), name="one_slot_per_number"),
                    models.UniqueConstraint(fields=("question", "member"), name="one_slot_per_member"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("learner", models.CharField(max_length=40)),
                ("encoder", models.TextField(blank=True)),
                ("encoder_key", models.CharField(blank=True, max_length=40)),
                ("labels", models.JSONField(default=list)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("error", models.TextField(blank=True)),
                ("scores", models.JSONField(default=dict)),
                ("has_model", models.BooleanField(default=False)),
                ("figures", models.JSONField(default=dict)),
                ("workings", models.JSONField(default=dict)),
                ("seconds", models.FloatField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="labeling.study",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "number"), name="one_run_per_number")],
            },
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("rule", models.CharField(max_length=12)),
                ("ids_only", models.BooleanField()),
                ("names", models.BooleanField()),
                ("file", models.CharField(max_length=255)),
                ("size", models.PositiveBigIntegerField()),
                ("fingerprint", models.CharField(max_length=64)),
                ("figures", models.JSONField()),
                ("last_vote", models.PositiveBigIntegerField()),
                ("last_decision", models.PositiveBigIntegerField()),
                ("erased_texts", models.PositiveIntegerField(default=0)),
                ("deleted", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="releases",
                        to="labeling.study",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "number"), name="one_release_per_number")],
            },
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("study", "user"), name="one_member_per_account"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("user", None)), fields=("study", "name"), name="one_identity_per_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="one_label_per_name"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["study", "kind", "id"], name="jobs_by_kind"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running"), models.Q(("lock", ""), _negated=True)),
                fields=("lock",),
                name="one_job_per_lock",
            ),
        ),
        migrations.AddConstraint(
            model_name="guidelines",
            constraint=models.UniqueConstraint(fields=("study", "version"), name="one_text_per_version"),
        ),
        migrations.AddConstraint(
            model_name="entity",
            constraint=models.UniqueConstraint(
                condition=models.Q(("merged", False)), fields=("study", "name"), name="one_entity_per_name"
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(condition=models.Q(("is_example", True)), fields=["study"], name="guideline_examples"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("undone_at", None)), fields=("question",), name="one_standing_decision"
            ),
        ),
        migrations.AddIndex(
            model_name="tweet",
            index=models.Index(fields=["source", "position"], name="random_order"),
        ),
        migrations.AddConstraint(
            model_name="tweet",
            constraint=models.UniqueConstraint(fields=("study", "external_id"), name="one_tweet_per_id"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(fields=["study", "state", "entity", "source"], name="questions_by_state"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("flag__gt", "")), fields=["study", "flag"], name="flagged_questions"
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("out_of_turn", True)), fields=["study"], name="questions_out_of_turn"
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("tweet", "entity"), name="one_target_per_entity"),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(
                condition=models.Q(("entity", None)), fields=("tweet",), name="one_question_per_tweet"
            ),
        ),
        migrations.AddIndex(
            model_name="lineup",
            index=models.Index(fields=["study", "route", "id"], name="next_in_line"),
        ),
        migrations.AddIndex(
            model_name="card",
            index=models.Index(fields=["member", "state", "id"], name="cards_by_state"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["member", "kind"], name="votes_by_member"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(fields=("question", "member"), name="one_vote_per_member"),
        ),
    ]
