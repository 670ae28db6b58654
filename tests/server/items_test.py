import math
import signal

from api import Code, Publisher, Subscriber
from harness import ME, STEP_NS, DaemonTest, tracking

WAND = {
    "name": "items/wand",
    "slots": ["right_hand", "back"],
    "grips": [{"name": "handle", "radius": 0.01, "length": 0.1}],
    "capsules": [{"end": {"y": 0.3}, "radius": 0.01}],
}


class ItemsTest(DaemonTest):
    def equip(self, slot, item, **more):
        return self.client.Equip(
            avatar=ME, equipment={"slot": slot, "item": {"name": item}, **more}
        )

    def items(self):
        return {item.name: item for item in self.client.ListItems().items}

    def test_definitions_and_equipment_survive_a_kill(self):
        self.serve()
        wand = self.client.DefineItem(item=WAND)
        avatar = self.equip("right_hand", wand.name)
        self.server.stop(signal.SIGKILL)
        self.client = self.server.start().client()
        self.assertEqual(self.items()[wand.name], wand)
        self.client.DeleteItem(name=wand.name)
        self.assertNotIn(wand.name, self.items())
        self.assertEqual(self.client.GetAvatar(name=ME), avatar)
        self.assertEqual(avatar.equipment.items[0].item.name, wand.name)

    def test_a_shipped_item_can_be_hidden_but_not_deleted(self):
        self.serve()
        sword = self.items()["items/sword"]
        own = self.client.DefineItem(item={**WAND, "name": sword.name})
        self.assertEqual(self.items()[sword.name], own)
        self.client.DeleteItem(name=sword.name)
        self.assertEqual(self.items()[sword.name], sword)
        with self.refused(Code.FAILED_PRECONDITION, "ships"):
            self.client.DeleteItem(name=sword.name)

    def test_a_refusal_names_its_cause_and_changes_nothing(self):
        self.serve()
        self.client.DefineItem(item=WAND)
        before = self.equip("right_hand", "items/sword")
        with self.refused(Code.NOT_FOUND, "items/spoon"):
            self.equip("back", "items/spoon")
        with self.refused(Code.INVALID_ARGUMENT, "head"):
            self.equip("head", "items/wand")
        with self.refused(Code.INVALID_ARGUMENT, "tip"):
            self.equip("back", "items/wand", grip="tip")
        with self.refused(Code.FAILED_PRECONDITION, "right_hand"):
            self.equip("right_hand", "items/wand")
        with self.refused(Code.INVALID_ARGUMENT, "wand"):
            self.client.DefineItem(item={**WAND, "capsules": [{"radius": math.nan}]})
        self.assertEqual(self.client.GetAvatar(name=ME), before)

    def test_equipment_changes_between_two_frames_and_brings_a_layout(self):
        self.serve()
        subscriber, publisher = Subscriber(self.client, ME), Publisher(self.client)
        publisher.send({ME: tracking(1)})
        self.equip("right_hand", "items/sword")
        self.assertFalse(subscriber.at(ME, STEP_NS).items)
        publisher.send({ME: tracking(2)})
        frame = subscriber.at(ME, 2 * STEP_NS)
        self.assertEqual([item.slot for item in subscriber.layouts[ME].items], ["right_hand"])
        self.assertAlmostEqual(
            frame.items[0].position.y, frame.right_hand.wrist.position.y, delta=0.2
        )
        self.client.Unequip(avatar=ME, slot="right_hand")
        publisher.send({ME: tracking(3)})
        self.assertFalse(subscriber.at(ME, 3 * STEP_NS).items)

    def test_an_item_that_is_only_a_name_gets_its_definition_or_is_refused(self):
        self.serve()
        self.client.DefineItem(item={"name": "items/marker"})
        items = {item.name: item for item in self.client.ListItems().items}
        changes = (
            lambda held: self.client.update(ME, equipment=held),
            lambda held: self.client.add_avatar("rooms/hall/avatars/a", self.rig, equipment=held),
            lambda held: self.client.DeclareAvatar(
                avatar={"name": "rooms/hall/avatars/b", "rig": self.rig, "equipment": held}
            ),
        )

        def holding(name):
            return {"items": [{"slot": "right_hand", "item": {"name": name}}]}

        for change in changes:
            with self.refused(Code.NOT_FOUND, "items/nonsense"):
                change(holding("items/nonsense"))
            [held] = change(holding("items/sword")).equipment.items
            self.assertEqual(held.item, items["items/sword"])

        self.client.update(ME, equipment=holding("items/marker"))
        self.client.DeleteItem(name="items/marker")
        [held] = self.client.update(ME, settings={"seated": True}).equipment.items
        self.assertEqual(held.item.name, "items/marker")
