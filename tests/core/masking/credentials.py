"""Invented credentials, joined from parts so that no scanner takes this file for a leak."""

import random
import string

_chance = random.Random(7)


def drawn(length, signs=string.ascii_letters + string.digits):
    return "".join(_chance.choices(signs, k=length))


def hexes(length):
    return drawn(length, "0123456789abcdef")


def private_key(kind, line_end="\n", closed=True):
    lines = [f"-----BEGIN {kind}PRIVATE" + " KEY-----", drawn(64), drawn(64), drawn(10) + "=="]
    return line_end.join([*lines, f"-----END {kind}PRIVATE" + " KEY-----"] if closed else lines[:3])


SELF_EVIDENT = [
    "AK" + "IA" + drawn(16, string.ascii_uppercase + "234567"),
    "AS" + "IA" + drawn(16, string.ascii_uppercase),
    "AI" + "za" + drawn(20) + "-_" + drawn(13),
    "ya" + "29." + drawn(60),
    "gh" + "p_" + drawn(36),
    "gh" + "s_" + "a" * 36,
    "github" + "_pat_" + drawn(22) + "_" + drawn(59),
    "gl" + "pat-" + drawn(20),
    "np" + "m_" + drawn(36),
    "py" + "pi-AgEIcHlwaS5vcmc" + drawn(60),
    "h" + "f_" + drawn(34),
    "xo" + "xb-1234567890-9876543210-" + drawn(24),
    "s" + "k-" + drawn(48),
    "s" + "k-ant-api03-" + drawn(40) + "-" + drawn(50),
    "s" + "k-proj-" + drawn(60),
    "s" + "k_live_" + drawn(24),
    "S" + "G." + drawn(22) + "." + drawn(43),
    "123456789" + ":AA" + drawn(33),
    "M" + drawn(23) + "." + drawn(6) + "." + drawn(27),
    "ey" + "J" + drawn(30) + ".eyJ" + drawn(50) + "." + drawn(43),
    private_key("RSA "),
    private_key("OPENSSH ", "\r\n"),
    private_key("", "\\n"),
    private_key("EC ", closed=False),
]

IN_CONTEXT = [
    ("postgres://app:{}@db.example.com:5432/shop", "Tr0ub4dor"),
    ("redis://:{}@cache.example.com", "opensesame"),
    ("mongodb+srv://app:{}@cluster.example.com/db", "p@ss/w0rd#x"),
    ("redis-cli -h cache -a {} ping", "Tr0ub4dor"),
    ('requests.get(url, auth=("app", "{}"))', "Tr0ub4dor"),
    ('client.setPassword("{}")', "Tr0ub4dor"),
    ("| password | {} |", "Tr0ub4dor"),
    ("user: app pw: {}", "Tr0ub4dor"),
    ("ENV API_TOKEN {}", "Tr0ub4dor3x"),
    ("https://{}@git.example.com/shop.git", hexes(40)),
    ("https://example.com/v1?api_key={}&page=2", drawn(24)),
    ("https://example.com/blob?sv=2024&sig={}", drawn(40)),
    ("https://hooks.slack.com/services/{}", "T0000AAAA/B0000BBBB/" + drawn(24)),
    ("curl -H 'Authorization: Bearer {}' example.com", drawn(32)),
    ("Authorization: Basic {}", drawn(22) + "=="),
    ("Cookie: {}", "session=" + hexes(32)),
    ("X-Api-Key: {}", hexes(32)),
    ("curl -u admin:{} example.com", "swordfish"),
    ("mysql -u root -p{} shop", "Sw0rdf1sh"),
    ("deploy --password {} --force", "swordfish"),
    ("deploy --token={}", drawn(20)),
    ("deploy --api-key {}", hexes(32)),
    ("export DB_PASSWORD={}", "correcthorsebattery"),
    ("PGPASSWORD={} psql", "hunter2"),
    ("DB_PASS='{}'", "two wombats"),
    ("AWS_SECRET_ACCESS_KEY={}", drawn(13) + "/" + drawn(7) + "+" + drawn(18)),
    ("aws_secret_access_key = {}", "/" + drawn(39)),
    ("SECRET_KEY_BASE={}", hexes(64)),
    ("MAPS_KEY={}", hexes(32)),
    ("HEROKU_API_KEY={}", "3f2b8c1e-9a4d-4e7b-8c55-0d1e2f3a4b5c"),
    ("JWT_SECRET={}", "keyboardcat"),
    ('{{"user": "app", "password": "{}"}}', "a b,c;d!"),
    ('{{\\"clientSecret\\": \\"{}\\"}}', drawn(30)),
    ("db:\n  password: {}\n  port: 5432", "swordfish"),
    ("password = '{}'", "letmein"),
    ('password: str = "{}"', "letmein"),
    ("password={}", "$uper$ecret1"),
    ("password={}", "S3cr3t!&more"),
    ("Server=db;User Id=sa;Password={};Encrypt=true", "Zx9!kq"),
    ("AccountName=shop;AccountKey={};EndpointSuffix=example.com", drawn(86) + "=="),
    ("<password>{}</password>", "swordfish"),
    ("//registry.example.com/:_authToken={}", hexes(36)),
    ("**Password:** {}", "hunter2!"),
    ("DB_PASSWORD={}", "quiet.purple.otter"),
    ("password={}", "quiet_purple_otter"),
    ("password: |\n  {}", "hunter22"),
    ("user: admin, pass: {}", "hunter22"),
    ("CREATE USER app IDENTIFIED BY '{}'", "swordfish"),
    ("CREATE ROLE app PASSWORD '{}'", "swordfish"),
    ("The password is {} and the user is bob", "swordfish"),
    ("My password is {}.", "hunter2"),
    ("The wifi password is {}", "swordfish"),
    ("The password for the staging database is {}, so keep it safe", "Tr0ub4dor&3"),
    ('The passphrase is "{}"', "correct horse battery staple"),
    ("Log in as admin with password {} please", "Winter2026!"),
    ("I changed the password to {} today", "n3wPassw0rd"),
    ("Our API key is {}.", hexes(32)),
    ("Use the token {} for CI", drawn(32)),
    ("Le café: password={} ☕", "pässwörd9"),
]
