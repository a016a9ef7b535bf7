def test_an_unknown_host_is_told_which_setting_to_change(client, caplog):
    response = client.get("/", headers={"Host": "arcade.lan:8787"})
    assert response.status_code == 400
    assert "ARCADE_ORIGIN" in response.text
    assert "ARCADE_ORIGIN" in caplog.text


def test_an_unknown_api_path_answers_in_json(client):
    response = client.get("/api/v1/nothing")
    assert (response.status_code, response.json()["error"]) == (404, "not_found")
