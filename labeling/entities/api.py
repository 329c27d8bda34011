from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.entities import serializers, tasks
from labeling.entities.catalogue import Entry, add_entities, edit_entity
from labeling.entities.changes import request_change
from labeling.entities.lists import read_upload
from labeling.entities.proposals import accept_proposals, edit_proposal, examples_of, merge_proposals, set_rejected
from labeling.entities.targets import count_targets
from labeling.errors import Refusal
from labeling.jobs.api import JobSerializer
from labeling.models import Entity, Job, Member, Proposal, Role, Study
from labeling.web.api import StudyView, validated

MATCHING = {202: serializers.MatchingSerializer}
JOB = {202: JobSerializer}


def _accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)


def _counted(study: Study, entities: list[Any]) -> list[Any]:
    counts = count_targets(study, entities)
    for entity in entities:
        entity.target_count = counts[entity.pk]
    return entities


def _matching(member: Member, entities: list[Entity]) -> Response:
    answer = {"entities": _counted(member.study, entities), "job": tasks.match.enqueue(member.study, member)}
    return Response(serializers.MatchingSerializer(answer).data, status=202)


def _with_examples(proposals: list[Any]) -> list[Any]:
    examples = examples_of(proposals)
    for proposal in proposals:
        proposal.shown_examples = examples[proposal.pk]
    return proposals


class Entities(mixins.ListModelMixin, StudyView):
    """The entity list. Each change starts a job that brings the targets up to date, and no vote is lost by one."""

    read_role = Role.REVIEWER
    serializer_class = serializers.EntitySerializer
    queryset = Entity.objects.filter(merged=False)

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return _counted(self.study, super().paginate_queryset(queryset) or [])

    @extend_schema(request=serializers.EntityListSerializer, responses=MATCHING)
    def create(self, request: Request, slug: str) -> Response:
        """Add entities. One that is already listed gains the concept and aliases."""
        entries = [Entry(**given) for given in validated(serializers.EntityListSerializer, request.data)["entities"]]
        return _matching(self.member, add_entities(self.study, entries, self.member))

    @extend_schema(responses=MATCHING)
    def partial_update(self, request: Request, slug: str, pk: int) -> Response:
        """Edit or rename an entity. Its former name stays as an alias."""
        entity = self.get_object()
        present = {"name": entity.name, "concept": entity.concept, "aliases": entity.aliases}
        given = present | validated(serializers.EntitySerializer, request.data, partial=True)
        matched = given.pop("matched", entity.matched)
        edit_entity(entity, Entry(**given), matched, self.member)
        return _matching(self.member, [entity])

    @extend_schema(request=serializers.ChangeSerializer, responses=JOB)
    def change(self, request: Request, slug: str) -> Response:
        """Merge, exclude, include or remove entities. Removing excludes those that anyone has been asked about."""
        return _accepted(request_change(self.member, **validated(serializers.ChangeSerializer, request.data)))


class EntityFile(StudyView):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=serializers.EntityFileSerializer, responses=MATCHING)
    def create(self, request: Request, slug: str) -> Response:
        """Add the entities in a file."""
        entries = read_upload(validated(serializers.EntityFileSerializer, request.data)["file"])
        return _matching(self.member, add_entities(self.study, entries, self.member))


class Proposals(mixins.ListModelMixin, StudyView):
    """The entities that discovery proposed, and those that were rejected."""

    serializer_class = serializers.ProposalSerializer
    queryset = Proposal.objects.all()

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return _with_examples(super().paginate_queryset(queryset) or [])

    @extend_schema(request=serializers.DiscoverySerializer, responses=JOB)
    def discover(self, request: Request, slug: str) -> Response:
        """Replace the open proposals with those from a sample of the tweets."""
        given = validated(serializers.DiscoverySerializer, request.data)
        return _accepted(tasks.discover.enqueue(self.study, self.member, **given))

    def partial_update(self, request: Request, slug: str, pk: int) -> Response:
        """Rename a proposal or change its concept."""
        proposal = self.get_object()
        given = validated(serializers.ProposalSerializer, request.data, partial=True)
        edit_proposal(proposal, given.get("name", proposal.name), given.get("concept", proposal.concept))
        return self._shown(proposal)

    @extend_schema(request=serializers.IdsSerializer, responses=MATCHING)
    def accept(self, request: Request, slug: str) -> Response:
        """Put proposals on the entity list."""
        return _matching(self.member, accept_proposals(self.study, self._chosen(), self.member))

    @extend_schema(request=serializers.IdsSerializer)
    def merge(self, request: Request, slug: str) -> Response:
        """Make the others aliases of the most frequent."""
        return self._shown(merge_proposals(self._chosen()))

    @extend_schema(request=serializers.IdsSerializer, responses={204: None})
    def reject(self, request: Request, slug: str) -> Response:
        """Never propose these again."""
        set_rejected(self._chosen(), True)
        return Response(status=204)

    @extend_schema(request=serializers.IdsSerializer, responses={204: None})
    def restore(self, request: Request, slug: str) -> Response:
        """Take back a rejection."""
        set_rejected(self._chosen(), False)
        return Response(status=204)

    def _chosen(self) -> list[Proposal]:
        ids = validated(serializers.IdsSerializer, self.request.data)["ids"]
        proposals = list(self.get_queryset().filter(pk__in=ids).order_by("pk"))
        if missing := set(ids) - {proposal.pk for proposal in proposals}:
            raise Refusal(f"This study has no proposal {min(missing)}.")
        return proposals

    def _shown(self, proposal: Proposal) -> Response:
        return Response(self.get_serializer(_with_examples([proposal])[0]).data)


class Draw(StudyView):
    """The subset of the tweets that is labelled, drawn by STS-Gold's recipe."""

    @extend_schema(responses=serializers.DrawSerializer)
    def retrieve(self, request: Request, slug: str) -> Response:
        return Response({"draw": self.study.draw})

    @extend_schema(request=serializers.RecipeSerializer, responses=JOB)
    def preview(self, request: Request, slug: str) -> Response:
        """The job's result is the draw that this recipe would make."""
        recipe = validated(serializers.RecipeSerializer, request.data)
        return _accepted(tasks.preview_draw.enqueue(self.study, self.member, **recipe))

    @extend_schema(request=serializers.RecipeSerializer, responses=JOB)
    def create(self, request: Request, slug: str) -> Response:
        """Make the draw, in place of any earlier one."""
        recipe = validated(serializers.RecipeSerializer, request.data)
        return _accepted(tasks.draw.enqueue(self.study, self.member, **recipe))

    @extend_schema(responses=JOB)
    def destroy(self, request: Request, slug: str) -> Response:
        """Serve from all tweets again."""
        return _accepted(tasks.undraw.enqueue(self.study, self.member))
