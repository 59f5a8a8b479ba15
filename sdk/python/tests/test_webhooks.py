from queue import Queue

import pytest
from loopback import Loopback, Reply
from standardwebhooks import Webhook, WebhookVerificationError


def test_a_new_tension_is_delivered_and_signed(memory, project):
    deliveries = Queue()
    with Loopback(lambda request: deliveries.put(request) or Reply(200)) as receiver:
        webhook = memory.webhooks.add(receiver.url)
        memory.remember("The timeout is 30 s")
        [tension] = memory.remember("The timeout is 60 s")["tensions"]
        delivery = deliveries.get(timeout=15)
        memory.webhooks.remove(webhook["id"])

    verifier = Webhook(webhook["secret"])
    message = verifier.verify(delivery.body, delivery.headers)
    assert message["type"] == "tension_raised"
    assert (message["data"]["project"], message["data"]["tension"]["id"]) == (
        project,
        tension["id"],
    )
    with pytest.raises(WebhookVerificationError):
        verifier.verify(delivery.body.replace(b"30 s", b"90 s"), delivery.headers)
