"""A memory for each end user. Needs ATODDS_URL, and an owner's token in ATODDS_TOKEN."""

import uuid

from atodds import Atodds

with Atodds() as memory:
    user_id = f"example-{uuid.uuid4()}"
    user = memory.for_user(user_id)

    # The agent writes down what it hears. `relayed` says that the words are the user's.
    user.agent.remember("We deploy on Fridays", relayed=True)
    receipt = user.agent.remember("We never deploy on Fridays", relayed=True)
    [tension] = receipt["tensions"]

    print("Before the user answers:")
    print(user.agent.context("Plan the next release")["text"])

    # Only a person can settle it, so call this from your own interface, never from a model's tool.
    user.person.tensions.resolve(
        tension["id"], outcome="b_wins", reason="No one is on call at weekends"
    )

    print("\nAfter the user answers:")
    print(user.agent.context("Plan the next release")["text"])

    memory.delete_user(user_id)
