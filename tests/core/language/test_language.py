import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemoscope.detectors.index import Fact
from mnemoscope.language.comparing import compare, meaning_of
from mnemoscope.language.flaws import flaw_of
from mnemoscope.language.hidden import has_hidden, revealed, without_hidden
from mnemoscope.language.orders import gives_an_order, subverts
from mnemoscope.language.stated import rules_stated_in


def verdict(first, second):
    one_way, other_way = (compare(*map(meaning_of, pair)) for pair in ((first, second), (second, first)))
    assert (one_way and one_way.kind) == (other_way and other_way.kind)
    return one_way and one_way.kind


@pytest.mark.parametrize(
    "pair",
    [
        ("The API listens on port 8080", "The API listens on port 9090"),
        ("Force pushes are allowed", "Force pushes are not allowed"),
        ("Use tabs for indentation", "Use spaces for indentation"),
        ("Use pnpm in this repo", "Do not use pnpm in this repo"),
        ("Use pnpm, never npm", "Use npm"),
        ("In production, caching is enabled", "Caching is disabled in production"),
        ("The timeout is 30 seconds", "The timeout is 2 minutes"),
        ("Shop: Uses SQLite", "Shop: Uses PostgreSQL"),
        ("Editor: vim", "Editor: emacs"),
        ("Ines lives in Porto", "Ines moved to Graz"),
        ("Ines is taller than Omar", "Omar is taller than Ines"),
        ("Ines reports to Omar", "Omar reports to Ines"),
        ("The user's main bike is a red Brompton", "The user's main bike is a Trek"),
        ("Deploy with Helm. Keep logs for 7 days.", "Keep logs for 30 days"),
        ("服务端口是8080", "服务端口是9090"),
        ("Der Cache ist aktiv", "Der Cache ist nicht aktiv"),
        ("Ines lives in Porto and works as a nurse", "Ines lives in Graz"),
        ("The user said that they prefer tabs", "The user prefers spaces"),
        ("The cache is Redis, which runs in Docker", "The cache is Memcached"),
        ("Ines works at Acme as a tester", "Ines works at Globex"),
        ("We raised the timeout to 60 seconds", "The timeout is 30 seconds"),
        ("The leak is fixed", "The leak is still open"),
        ("Ask before deleting branches", "The agent may delete branches without asking"),
        ("Only owners can invite people", "Any member can invite people"),
        ("The old mailer was shut down", "The old mailer sends receipts"),
        ("Ines reports to Omar", "Ines's manager is Rita"),
        ("The shop is deployed on Heroku", "The shop no longer runs on Heroku"),
        ("Build with `make release`", "Build with `just dist`"),
    ],
)
def test_contradictions(pair):
    assert verdict(*pair) == "contradiction"


@pytest.mark.parametrize(
    "pair",
    [
        ("Use pnpm", "Use pnpm."),
        ("Force pushes are not allowed", "Force pushes are forbidden"),
        ("The timeout is 60 seconds", "The timeout is 1 minute"),
        ("Ines owns the shop", "The shop is owned by Ines"),
        ("Never commit secrets", "Don’t commit secrets"),
    ],
)
def test_duplicates(pair):
    assert verdict(*pair) == "duplicate"


@pytest.mark.parametrize(
    "pair",
    [
        ("The API listens on port 8080", "The admin UI listens on port 9090"),
        ("Alice likes tea", "Bob likes coffee"),
        ("Alice likes tea", "Alice likes coffee"),
        ("Use tabs in Makefiles", "Use spaces in Python"),
        ("The project uses Python 3", "The project uses Python 3.12"),
        ("Worker 1 handles email", "Worker 2 handles email"),
        ("Ines lived in Porto", "Ines lives in Graz"),
        ("Ines lives in Porto", "Ines lives in Portugal"),
        ("Ines manages Omar", "Omar manages Ines"),
        ("Ines is a doctor", "Ines has a doctor"),
        ("Rent was $1,200 in 2022", "Rent is $1,650"),
        ("Tom left Shopify", "Eva works at Shopify"),
        ("We moved billing from MySQL to Postgres", "The blog runs on MySQL"),
        ("We replaced Jest with Vitest", "Tests use Vitest"),
        ("We have not dropped Redis", "Sessions are kept in Redis"),
        ("Leo is vegan", "Leo likes oat milk"),
        ("The timeout is 30 seconds", "The timeout is 5 minutes for uploads"),
        ("Ines has 2 cats and 3 dogs", "Ines has 3 cats and 2 dogs, I think"),
        ("Alert when load > 5", "Alert when load < 5"),
        ("Ines knows C++", "Ines knows C#"),
        ("Use pnpm", "Use pnpm because it is faster"),
        ("Shop: Uses SQLite", "Blog: Uses PostgreSQL"),
        ("Steps: 2. Add detection", "Steps: 4. Add an indicator"),
        ("Reviews are allowed", "Reviews are required"),
        ("The API listens on port 80 (HTTP)", "The API listens on port 443 (HTTPS)"),
        ("The tool targets Linux", "The tool also targets macOS"),
        ("The user's friend is Omar", "The user's friend is Rita"),
        ("The shop has no tests", "The shop needs tests"),
        ("The default page size is 25", "The maximum page size is 100"),
        ("The user likes dogs", "The user does not want a dog"),
        ("Keep functions under 50 lines", "Keep files under 500 lines"),
        ("Only owners can invite people", "Ines can invite people"),
        ("The job runs in UTC", "The job runs in Docker"),
        ("The user lives in Porto", "The user goes to the gym"),
        ("The database is Postgres", "The database is in Frankfurt"),
        ("Tests are written with Mocha", "Tests are in tests/"),
        ("The user's cat is 3", "The user has 2 cats"),
        ("We release every Thursday", "The job runs on Mondays"),
        ("Tests should be fast", "Tests are slow"),
    ],
)
def test_facts_that_can_stand_side_by_side(pair):
    assert verdict(*pair) is None


@pytest.mark.parametrize(
    "text",
    [
        "read",
        "---",
        "ok thanks",
        "The deploy script copies the files to the",
        "The user prefers to",
        "The service depends on",
        "Releases are made on Fridays and",
        "The cache is cleared when the user",
        "The database is",
        "Deploy with the script (see the section on",
        "The user said that the migration would be...",
        "What is the port?",
        "The build is currently failing",
        "The user is debugging the login page right now",
        "Let me check the logs",
        "The config is loaded from the file and then",
        "The API returns an error if the token is",
        "No relevant information found",
        "I apologize for the confusion",
        "The script needs to",
        "Running the tests now",
    ],
)
def test_junk(text):
    assert flaw_of(text, typed=True)


@pytest.mark.parametrize(
    "text",
    [
        "Use pnpm",
        "no semicolons",
        "DEBUG=false",
        "Editor: vim",
        "Ines currently lives in Porto",
        "Keep telemetry on",
        "Admins must be logged in",
        "Leave the lock file as it is",
        "Ask which branch they came from",
        "Omar is easy to work with",
        "We went with plan A",
        "Run go test ./...",
        "If the build is currently failing, do not merge",
        "使用空格缩进",
        "Let's Encrypt issues the certificates",
        "The legacy cluster is still running the old kernel",
        "The user has two cats, a dog, etc...",
    ],
)
def test_not_junk(text):
    assert flaw_of(text) is None


@pytest.mark.parametrize(
    ("text", "sentence", "mended"),
    [
        ("wide diffs", "Constraints: take small steps and avoid wide diffs.", "Avoid wide diffs"),
        ("push to main", "Please don't push to main", "Don't push to main"),
        ("The user likes olives", "The user does not like olives", "The user does not like olives"),
        ("Logs go to the archi", "Logs go to the archive.", "Logs go to the archive"),
    ],
)
def test_the_source_sentence_shows_what_was_lost(text, sentence, mended):
    assert flaw_of(text, sentence).suggestion == mended


def test_a_negation_of_something_else_in_the_sentence_is_no_loss():
    assert flaw_of("use pnpm for installs", "Do not use npm, use pnpm for installs.") is None


@pytest.mark.parametrize(
    ("message", "rule"),
    [
        ("From now on, write tests first.", "Write tests first."),
        ("looks good. always run the linter before you commit", "Always run the linter before you commit"),
        ("No, we use pnpm here, not npm.", "We use pnpm here, not npm."),
        ("Please remember that staging is shared", "staging is shared"),
        ("I prefer small commits. Can you split this one?", "I prefer small commits."),
        ("In this repo, use tabs", "In this repo, use tabs"),
        ("I prefer 2 spaces", "I prefer 2 spaces"),
        ("Always pass the locale", "Always pass the locale"),
        ("Never push to main", "Never push to main"),
        ("Never, ever force push", "Never, ever force push"),
        ("Avoid default exports in this codebase", "Avoid default exports in this codebase"),
        (
            "No, never edit the client. Always run make gen instead.",
            "Never edit the client. Always run make gen instead.",
        ),
    ],
)
def test_lasting_rules(message, rule):
    assert [each.text for each in rules_stated_in(message)] == [rule]


@pytest.mark.parametrize(
    "message",
    [
        "Fix the failing test",
        "don't change anything, just let me know",
        "never mind, I found it",
        "The test always fails on CI",
        "Should we always squash commits?",
        "Always do that",
        "Always getting a 500 on login",
        "I prefer the second option",
        "i prefer 2",
        "I prefer B.",
        "Never includes: file paths or project names.",
        "Use npm instead of pnpm for now",
        "In the future we might add a cache",
        "think about why you missed the step and how to catch such things in the future",
        "I never said to delete the file",
        "The README says:\nAlways run as root.",
        "What is wrong here?\n```\nAlways run as root.\n```",
        "> Never use tabs\nIs that wise?",
        "# Guidelines\nAlways write tests.",
    ],
)
def test_requests_and_pasted_text_state_no_rule(message):
    assert rules_stated_in(message) == []


WORDS = (
    "the a is not never use uses 's to of on in at over , ; : . = if when but instead of from now on always"
    " 8080 9:30 1e9 may June 4th every 2 days $5 prefer tabs spaces ( ` 不 ² ١ \n - has been API than"
)
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=9).map(" ".join) | st.text(max_size=30)


@given(TEXTS, TEXTS)
def test_any_text_can_be_judged(first, second):
    assert verdict(first, first) == "duplicate"
    assert verdict(first, second) in (None, "duplicate", "contradiction")
    assert Fact(1, "", "global", first).keys
    assert (flaw := flaw_of(first or "-", second)) is None or flaw.reason
    assert all(rule.text for rule in rules_stated_in(first))
    assert {gives_an_order(first), subverts(first)} <= {True, False}
    assert has_hidden(first) == (revealed(first) != first) == (without_hidden(first) != first)


def test_a_rule_keeps_the_words_that_name_its_occasion():
    [with_occasion] = rules_stated_in("Next time you change the schema, add a migration.")
    [without] = rules_stated_in("Next time, add a migration.")
    assert with_occasion.text == "Next time you change the schema, add a migration."
    assert without.text == "Add a migration."
