"""The tournament server and its clients.

`serving` puts the server together. Its one network loop is the `gateway`, which hands remote
players to the `relay`, uploads to the `registrar` and questions to the `desk`. The `matchmaker`
draws the ladder's rounds and `tables` play them. `client`, `spectating` and `remote` are the other
end, and need nothing that only Linux has.
"""
