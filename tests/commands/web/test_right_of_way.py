import anyio

from commands.web.right_of_way import RightOfWay


def test_open_pages_wait_for_a_tap_and_then_for_each_other():
    done = []

    async def refresh(way, name):
        async with way.given():
            done.append(f"{name} begins")
            await anyio.sleep(0)
            done.append(f"{name} ends")

    async def play():
        way = RightOfWay()
        async with anyio.create_task_group() as pages:
            with way.taken():
                pages.start_soon(refresh, way, "A")
                pages.start_soon(refresh, way, "B")
                await anyio.wait_all_tasks_blocked()
                done.append("receipt")

    anyio.run(play)
    assert done == ["receipt", "A begins", "A ends", "B begins", "B ends"]
