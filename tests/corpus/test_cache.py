from grewpy_srl.cache import cached


def test_an_entry_with_any_byte_changed_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("GREW_SRL_CACHE", str(tmp_path / "cache"))
    cached("roles", "content", lambda: "Recipient")
    assert cached("roles", "content", lambda: "made again") == "Recipient"
    (entry,) = (tmp_path / "cache").iterdir()
    whole = entry.read_bytes()
    for index in range(len(whole)):
        entry.write_bytes(whole[:index] + bytes([whole[index] ^ 16]) + whole[index + 1 :])
        assert cached("roles", "content", lambda: "made again") == "made again"
