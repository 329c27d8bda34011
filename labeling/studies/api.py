from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers, viewsets

from labeling.models import Event, Guidelines, Label, Member, Role, Study
from labeling.studies.forms import SETTINGS
from labeling.studies.guidelines import MAX_LENGTH, revise_guidelines
from labeling.studies.lifecycle import change_study, create_study
from labeling.studies.members import change_member
from labeling.studies.scheme import Scheme, add_label, change_label, remove_label
from labeling.web.access import SIGNED_IN
from labeling.web.api import StudyView


class StudySerializer(serializers.ModelSerializer[Study]):
    class Meta:
        model = Study
        fields = ["slug", *SETTINGS, "practice_cards", "check_percent", "created_at"]
        read_only_fields = ["slug", "created_at"]


class NewStudySerializer(StudySerializer):
    labels = serializers.ListField(child=serializers.CharField(), required=False, write_only=True)
    guidelines = serializers.CharField(required=False, write_only=True, max_length=MAX_LENGTH)

    class Meta(StudySerializer.Meta):
        fields = [*StudySerializer.Meta.fields, "labels", "guidelines"]


class Studies(mixins.ListModelMixin, mixins.CreateModelMixin, viewsets.GenericViewSet[Study]):
    """The studies that you are a member of. You manage those that you create."""

    rule = SIGNED_IN
    serializer_class = NewStudySerializer
    queryset = Study.objects.none()

    def get_queryset(self) -> QuerySet[Study]:
        return Study.objects.filter(members__in=Member.objects.present().filter(user=self.request.user.pk))

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = create_study(by=self.request.user, **serializer.validated_data)  # type: ignore[arg-type]


class Settings(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, StudyView):
    """A study's settings."""

    read_role = Role.ANNOTATOR
    serializer_class = StudySerializer

    def get_object(self) -> Study:
        return self.study

    def perform_update(self, serializer: Any) -> None:
        change_study(self.study, self.member, **serializer.validated_data)


class LabelSerializer(serializers.ModelSerializer[Label]):
    position = serializers.IntegerField(min_value=0, max_value=999, required=False, help_text="Its place, from 0.")

    class Meta:
        model = Label
        fields = ["id", "name", "polarity", "position", "retired"]
        read_only_fields = ["retired"]

    def to_representation(self, instance: Label) -> dict[str, Any]:
        # The stored positions have gaps.
        return super().to_representation(instance) | {"position": Scheme(instance.study).labels.index(instance)}


class Labels(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, StudyView
):
    """The label scheme. Deleting a label that is in use retires it, and its votes stay."""

    read_role = Role.ANNOTATOR
    serializer_class = LabelSerializer
    queryset = Label.objects.all()

    def perform_create(self, serializer: Any) -> None:
        given = serializer.validated_data
        label = serializer.instance = add_label(self.study, given["name"], self.member, given.get("polarity"))
        change_label(label, label.name, label.polarity, given.get("position"), self.member)

    def perform_update(self, serializer: Any) -> None:
        label = serializer.instance
        given = {"name": label.name, "polarity": label.polarity} | serializer.validated_data
        change_label(label, given["name"], given["polarity"], given.get("position"), self.member)

    def perform_destroy(self, instance: Label) -> None:
        remove_label(instance, self.member)


class GuidelinesSerializer(serializers.ModelSerializer[Guidelines]):
    class Meta:
        model = Guidelines
        fields = ["version", "text", "author", "created_at"]
        read_only_fields = ["version", "author", "created_at"]


class GuidelineVersions(mixins.ListModelMixin, mixins.CreateModelMixin, StudyView):
    """Every version of the guidelines, in Markdown. The last is in force."""

    read_role = Role.ANNOTATOR
    serializer_class = GuidelinesSerializer
    queryset = Guidelines.objects.all()

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = revise_guidelines(self.member, serializer.validated_data["text"])


class MemberSerializer(serializers.ModelSerializer[Member]):
    has_account = serializers.SerializerMethodField()

    class Meta:
        model = Member
        fields = ["id", "name", "role", "state", "set_aside", "has_account", "simulated", "joined_at"]
        read_only_fields = ["name", "simulated", "joined_at"]

    def get_has_account(self, member: Member) -> bool:
        return member.user_id is not None


class Members(mixins.ListModelMixin, mixins.UpdateModelMixin, StudyView):
    """Members and imported annotators. Pause or remove one through `state`; their votes stay unless `set_aside`."""

    serializer_class = MemberSerializer
    queryset = Member.objects.all()

    def perform_update(self, serializer: Any) -> None:
        change_member(serializer.instance, self.member, **serializer.validated_data)


class EventSerializer(serializers.ModelSerializer[Event]):
    class Meta:
        model = Event
        fields = ["id", "at", "actor", "subject", "text"]


class Log(mixins.ListModelMixin, StudyView):
    """Who changed settings, members and decisions, and who exported."""

    serializer_class = EventSerializer
    queryset = Event.objects.all()
