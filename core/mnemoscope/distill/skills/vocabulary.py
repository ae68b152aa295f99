"""What the words of commands and tool names mean, across ecosystems. An unknown word is taken as work."""

from typing import NamedTuple


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Activity(NamedTuple):
    title: str
    """The heading of a step that does it."""
    words: str
    """The programs, subcommands and task names that mean it."""


ACTIVITIES = {
    "format": Activity(
        "Format the code",
        "fmt format gofmt gofumpt goimports rustfmt prettier black isort yapf autopep8 spotless csharpier"
        " swiftformat scalafmt ktfmt shfmt stylua dprint pint",
    ),
    "lint": Activity(
        "Lint",
        "lint vet clippy eslint biome oxlint stylelint ruff flake8 pylint rubocop standardrb staticcheck"
        " credo shellcheck ktlint detekt checkstyle swiftlint phpcs hadolint tflint yamllint markdownlint"
        " analyze",
    ),
    "typecheck": Activity("Check the types", "typecheck tsc mypy pyright phpstan psalm dialyzer srb"),
    "build": Activity("Build", "build compile assemble package webpack xcodebuild msbuild ninja cmake"),
    "test": Activity(
        "Run the tests",
        "test tests spec pytest unittest jest vitest mocha rspec phpunit pest tox nox nextest ctest e2e"
        " pester",
    ),
    "check": Activity("Run the checks", "check checks verify validate precommit audit"),
    "environment": Activity("Set up the shell", ""),
    "install": Activity("Install the dependencies", "install deps tidy"),
    "upgrade": Activity("Update the dependencies", ""),
    "generate": Activity("Regenerate the generated files", "generate gen codegen protoc makemigrations"),
    "migrate": Activity(
        "Migrate the database", "migrate migration migrations alembic flyway liquibase goose dbmate"
    ),
    "seed": Activity("Seed the database", "seed loaddata"),
    "backup": Activity("Make a backup", "backup dump mysqldump mongodump"),
    "restore": Activity("Restore the backup", "restore mongorestore"),
    "changelog": Activity("Write the changelog", "changelog cliff towncrier"),
    "benchmark": Activity("Run the benchmarks", "bench benchmark hyperfine"),
    "version": Activity("Set the version", "version bump bumpversion bump2version"),
    "tag": Activity("Tag it", "tag"),
    "publish": Activity("Publish", "publish release goreleaser twine"),
    "plan": Activity("Preview the changes", "plan"),
    "deploy": Activity("Deploy", "deploy"),
    "try": Activity("Try it out", ""),
    "start": Activity("Start it", "start up serve launch"),
    "stop": Activity("Stop it", "stop down"),
    "restart": Activity("Restart it", "restart reload"),
    "fetch": Activity("Get the latest from the remote", ""),
    "branch": Activity("Get on a branch for the change", ""),
    "stage": Activity("Stage the changes", ""),
    "commit": Activity("Commit", ""),
    "push": Activity("Push", ""),
    "pull-request": Activity("Open the pull request", ""),
    "watch": Activity("Wait for the result", ""),
}
ACTIVITY_OF_WORD = {word: name for name, each in ACTIVITIES.items() for word in each.words.split()}
ACTIVITY_OF_COMMAND = {
    command: name
    for name, commands in {
        "fetch": "git fetch, git pull",
        "try": "go run, cargo run, dotnet run, swift run, flutter run, gradle run, npm start, npm dev",
        "branch": "git switch",
        "stage": "git add",
        "commit": "git commit",
        "push": "git push",
        "pull-request": "gh pr create, glab mr create",
        "watch": "gh run watch, gh pr checks, kubectl rollout status, kubectl wait",
        "install": "npm ci, uv sync, dotnet restore, nuget restore",
        "upgrade": "npm up, npm update, npm upgrade, cargo update, cargo upgrade, go get, poetry update,"
        " bundle update, composer update, pod update",
        "changelog": "git cliff, git changelog",
        "migrate": "dotnet ef database update",
        "publish": "gem push, dotnet nuget push",
        "format": "php-cs-fixer fix",
        "check": "pre-commit run, pre-commit",
        "deploy": "kubectl apply, kubectl set, helm upgrade, helm install, terraform apply, tofu apply,"
        " pulumi up, ansible-playbook",
    }.items()
    for command in commands.split(", ")
}

STEP_TITLES = {
    "docker build": "Build the image",
    "docker buildx build": "Build the image",
    "docker compose build": "Build the images",
    "docker compose down": "Stop the services",
    "docker login": "Log in to the registry",
    "gh release create": "Create the release on GitHub",
    "adb install": "Install the app",
    "kubectl rollout undo": "Roll back",
    "dropdb": "Drop the database",
    "createdb": "Create the database",
    "docker push": "Push the image",
    "docker compose up": "Start the services",
    "git merge": "Merge",
    "git rebase": "Rebase",
    "gh pr merge": "Merge the pull request",
    "manage.py makemigrations": "Write the migration",
}
MIGRATION_TITLES = {
    "Write the migration": word_set("create new add generate g make revision diff"),
    "Roll the migration back": word_set("down downgrade rollback revert undo"),
}
"""By the words of a migration tool's command."""
ENVIRONMENTS = word_set("dev development test qa uat sandbox stage staging preprod prod production live")

CHECKS = ("format", "lint", "typecheck", "check", "build", "test")
"""In the order that wastes least time."""
DECISIVE = word_set("deploy publish migrate backup")
"""What a whole run is for, and stands or falls by."""
EVERYDAY = word_set("fetch branch stage commit")
"""What any agent does unprompted."""

LOOKING = word_set(
    "ls ll dir tree cat bat head tail less more nl wc grep egrep rg ag ack find fd sed awk cut sort uniq"
    " tr jq yq diff cmp comm file stat du df pwd which whereis type command whoami id date echo printf"
    " true false test [ [[ sleep wait exit return set unset export source . read for case esac env"
    " printenv uname hostname ps top pgrep lsof ss netstat realpath readlink dirname basename xxd od"
    " hexdump strings base64 column tee man history clear mkdir touch mktemp pushd popd trap seq md5sum"
    " shasum sha256sum findstr where get-childitem get-content get-item get-location select-string"
    " select-object where-object test-path write-host write-output format-table format-list measure-object"
    " sort-object foreach-object out-string out-null"
)
GIT_WORK = word_set(
    "add am apply bisect checkout cherry-pick clean clone commit fetch init lfs merge mv pull push rebase"
    " reset restore revert rm stash submodule switch tag worktree absorb archive changelog cliff flow"
    " format-patch review send-email subtree"
)
QUERY_VERBS = word_set(
    "list ls view show get describe status logs log info search find query inspect diff ps top fetch read"
    " lookup checks watch wait outdated why tree whoami history doctor doc api curl wget ping dig"
    " capture-pane"
)
VERBS = (
    QUERY_VERBS
    | frozenset(ACTIVITY_OF_WORD)
    | word_set(
        "add apply create delete destroy edit exec init login merge pull push remove rm run set sync update"
        " upgrade upload download import export enable disable close open fix clean prune reset cp send"
        " revision downgrade rollback revert undo accept"
    )
)
PLAIN_PROGRAMS = word_set(
    "rm cp mv ln chmod chown kill pkill killall curl wget ssh scp rsync tar zip unzip gzip psql mysql sqlite3"
    " pg_dump pg_restore createdb dropdb open xdg-open ping dig ansible-playbook"
)
"""They have no subcommands."""
VERSIONING_TOOLS = word_set("changeset lerna semantic-release")
"""Their bare `version` sets one, where that of others prints their own."""
CONTAINER_TOOLS = word_set("docker docker-compose podman podman-compose kubectl oc")
CARRIER_FLAGS = word_set(
    "-p -o -l -F -J -L -R -e -u -w -v -n -c --env --env-file --user --workdir --volume --entrypoint"
)
"""Flags of `ssh` and of a container's `exec` that take a value."""
FILE_CHORES = word_set("rm cp mv ln chmod chown kill pkill killall open xdg-open")
TASK_RUNNERS = word_set(
    "npm mise make just task rake mix composer deno gradle mvn turbo nx pdm hatch pixi poe sbt"
)
SAME_PROGRAM = {
    "pnpm": "npm",
    "yarn": "npm",
    "bun": "npm",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "pip3": "pip",
    "podman": "docker",
    "docker-compose": "docker compose",
}
INTERPRETERS = word_set(
    "python py node bun deno tsx ts-node ruby perl php bash sh zsh pwsh powershell rscript"
)
WRAPPERS = word_set("sudo time timeout env nohup nice exec xargs npx bunx pnpx uvx xvfb-run")
WRAPPER_PAIRS = frozenset(
    [(program, "run") for program in ("uv", "poetry", "pipenv", "pipx", "rye")]
    + [(program, "exec") for program in ("bundle", "npm", "pnpm", "yarn", "mise")]
    + [("pnpm", "dlx"), ("yarn", "dlx"), ("bun", "x")]
)
VALUE_FLAGS = word_set(
    "-C -c -f -n -p -R -pl --filter --prefix --cwd --dir --workspace --namespace --context --profile"
    " --project --file --repo --region --with --extra --group --python --directory"
)
"""Flags that take a value and may come before the subcommand."""
PROGRAMS = (
    PLAIN_PROGRAMS
    | TASK_RUNNERS
    | INTERPRETERS
    | WRAPPERS
    | frozenset(SAME_PROGRAM)
    | (
        frozenset(ACTIVITY_OF_WORD)
        & word_set("pytest ruff mypy eslint prettier tsc jest vitest rspec twine black")
    )
    | word_set(
        "git gh go cargo docker kubectl helm terraform dotnet pip uv poetry bundle rails swift flutter cd"
        " alembic buf sqlc"
    )
)
"""Enough to tell a command from a sentence."""

SHELL_TOOLS = word_set("bash sh zsh shell terminal cmd command powershell pwsh exec execute run console")
FILE_WORDS = word_set("file files directory dir folder code codebase notebook")
EDIT_WORDS = word_set("edit multiedit write patch replace append create insert")
LOOKING_TOOLS = word_set(
    "read grep glob ls view cat search list find lsp task agent skill think sleep wait monitor stdin todo"
    " todos question recall remember finish"
)
BOOKKEEPING = (
    "todo",
    "task_",
    "tool_search",
    "write_stdin",
    "update_plan",
    "plan_mode",
    "ask_user",
    "send_message",
    "bash_output",
    "kill_shell",
    "_agent",
    "team_",
    "view_image",
    "mnemoscope",
)
"""Parts of the names of tools by which an agent runs itself."""
