def test_a_post_that_pays_this_turns_instalment_is_not_warned_of_the_next(cli, tmp_path):
    def warnings(post):
        (tmp_path / "post.txt").write_text(post, encoding="utf-8")
        return [
            each["text"] for each in cli.json("read", tmp_path / "post.txt", "--as", "Bahamut")["warnings"]
        ]

    cli("new", "--example", "first-war")
    cli(
        "order",
        "Souricette: propose contract Toll with Bahamut for 3 turns: Bahamut pays Souricette 5 per turn",
    )
    cli("order", "Bahamut: sign Toll")
    assert warnings("We pay Souricette 5 UM for Toll.") == []
    assert warnings("We pay Souricette 2 UM for Toll.") == [
        "Still awaited after this post: pay Souricette 3 UM for Toll."
    ]
