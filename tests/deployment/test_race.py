from tests.deployment.crowd import Crowd, set_up_study


def test_eight_processes_racing_for_100_tweets_at_overlap_3_leave_exactly_300_votes(installation_on_each_database):
    installation = installation_on_each_database
    _, tokens = set_up_study(installation, tweets=100, annotators=8)
    urls = [installation.serve(command="web") and installation.url for _ in range(8)]
    with Crowd(urls, tokens, pause=0) as crowd:
        pass
    assert len(crowd.acknowledged) == 300
    crowd.check_votes(installation, tweets=100)
