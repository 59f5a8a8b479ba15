from host import accepting, over_stdio
from workspace import ADA

OLD, NEW = "We deploy on Fridays", "We never deploy on Fridays"
RULING = {"outcome": "b_wins", "reason": "Nobody is on call at weekends"}


async def test_a_conflict_is_pinned_until_the_person_settles_it_in_the_dialog(workspace, era):
    workspace.turn_on_dialogs()
    async with over_stdio(workspace, era, accepting(**RULING)) as host:
        assert (await host.call("remember", text=OLD, relayed=True))["outcome"] == "stored"
        receipt = await host.call("remember", text=NEW, relayed=True)
        assert receipt["outcome"] == "disputed"
        [tension] = receipt["tensions"]
        question = tension["actionableQuestion"]

        await host.call("remember", text="Invoices are sent monthly")
        pinned, memory = (await host.call("context")).split("### Team Memory")
        assert all(part in pinned for part in [tension["id"], question, OLD, NEW]), pinned
        assert "Invoices are sent monthly" in memory
        assert "Fridays" not in memory

        # The agent suggests the other side, so the ruling shows whose answer counted.
        settled = await host.call(
            "resolve_tension", id=tension["id"], outcome="a_wins", reason="A guess"
        )
        assert settled["result"] == "resolved"
        [dialog] = host.dialogs
        assert all(part in dialog.message for part in [question, OLD, NEW, "A guess"]), dialog
        assert dialog.requested_schema["required"] == ["outcome", "reason"]

        after = await host.call("context")
        assert f'[confirmed] "{NEW}"' in after
        assert question not in after
        assert OLD not in after

    [stored] = workspace.records("tension")
    assert stored["status"] == "resolved"
    assert stored["resolution"] == stored["resolution"] | RULING | {"resolvedBy": ADA}
    assert workspace.statuses("claim") == ["superseded", "active", "active"]
    assert [claim["confirmedBy"] for claim in workspace.records("claim")] == [None, ADA, None]
