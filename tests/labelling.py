"""An annotator who works through the API."""

from tests.builders import api_client


class Labeller:
    def __init__(self, member):
        self.member = member
        self.client = api_client(member)
        self.base = f"/api/studies/{member.study.slug}/"

    def post(self, path, body=None):
        return self.client.post(self.base + path, body)

    def next(self, ahead=0):
        response = self.post(f"next/?ahead={ahead}")
        assert response.status_code in (200, 204), response.content
        return response.json() if response.status_code == 200 else None

    def send(self, card, label="positive", **fields):
        targets = {target["id"]: label for target in card["targets"]}
        return self.post("answers/", {"card": card["card"], "label": label, "targets": targets, **fields})

    def answer(self, card, label="positive", **fields):
        response = self.send(card, label, **fields)
        assert response.status_code == 200, response.content
        return response.json()

    def work(self, cards=10_000, label="positive"):
        """Answer up to that many cards, and return them. The card after the last stays leased."""
        done, card = [], self.next()
        while card and len(done) < cards:
            done.append(card)
            card = self.answer(card, label)["next"]
        return done
