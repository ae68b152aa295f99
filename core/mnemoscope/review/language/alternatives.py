"""Families of words of which a thing usually has one: a meeting has one weekday, a project one bundler."""

from mnemoscope.review.language.lexicon import aliases

# Words joined by a slash do not rule each other out.
_FAMILIES = {
    "weekday": "monday tuesday wednesday thursday friday saturday sunday",
    "season": "spring summer autumn/fall winter",
    "time of day": "morning afternoon evening/night",
    "color": "red green blue yellow orange purple pink black white gray silver brown blonde teal",
    "language": "english czech danish finnish norwegian hungarian romanian vietnamese thai german french"
    " spanish italian portuguese dutch swedish polish russian ukrainian turkish arabic hebrew hindi"
    " chinese/mandarin japanese korean greek",
    "country": "croatia serbia slovenia slovakia hungary romania bulgaria estonia latvia lithuania"
    " luxembourg malta cyprus morocco tunisia ghana ethiopia tanzania iran iraq qatar nepal bangladesh"
    " malaysia singapore philippines taiwan cuba ecuador uruguay bolivia venezuela usa canada mexico"
    " brazil argentina chile peru colombia uk/england/scotland/wales ireland france germany spain portugal"
    " italy netherlands belgium switzerland austria poland czechia sweden norway denmark finland iceland"
    " greece turkey ukraine russia israel egypt nigeria kenya india pakistan china japan korea vietnam"
    " thailand indonesia australia",
    "state": "california texas florida oregon colorado ohio illinois massachusetts arizona michigan"
    " virginia ontario quebec bavaria",
    "continent": "europe/eu asia africa",
    "occupation": "nurse teacher doctor/surgeon/dentist lawyer engineer/developer/programmer designer"
    " accountant architect chef pilot journalist pharmacist electrician plumber scientist librarian"
    " mechanic manager analyst consultant student photographer researcher professor therapist firefighter",
    "marital status": "married single/divorced/widowed",
    "diet": "vegan/vegetarian pescatarian omnivore/carnivore",
    "drink": "tea coffee",
    "animal": "cat dog",
    "fuel": "electric diesel petrol/gasoline",
    "tenure": "rent own",
    "mobile framework": "flutter react_native swiftui xamarin ionic",
    "seat": "window aisle",
    "transport": "bus train/subway/metro car bike/bicycle foot",
    "channel": "email phone/call slack sms/text",
    "hand": "left-handed right-handed",
    "side": "left right",
    "compass": "north south east west",
    "system of units": "metric imperial",
    "temperature scale": "celsius fahrenheit",
    "currency": "usd/dollar eur/euro gbp/pound jpy/yen",
    "time zone": "utc/gmt local_ cet/cest pst/pdt/pacific est/edt/eastern cst ist jst",
    "workplace": "remote/remotely/home office/onsite/on-site hybrid",
    "working hours": "full-time part-time",
    "shade": "dark light",
    "length": "short detailed/long/tall",
    "tone": "formal casual/informal",
    "speed": "fast/quick slow",
    "height": "high medium low",
    "size": "big small",
    "cost": "free paid",
    "temperature": "hot/warm cold/iced",
    "skill": "beginner/novice/junior expert/senior/advanced",
    "temperament": "introvert extrovert",
    "reliability": "flaky/unstable/unreliable stable/reliable",
    "worth": "good/great/excellent bad/poor/terrible",
    "usefulness": "useful/helpful useless/pointless",
    "health": "healthy/up broken/down",
    "fullness": "empty full",
    "weight": "heavy lightweight",
    "noise": "quiet loud/noisy",
    "explicitness": "explicit/explicitly implicit/implicitly",
    "reach": "global/globally local/locally",
    "orientation": "horizontal/horizontally/landscape vertical/vertically/portrait",
    "end": "top bottom",
    "flexibility": "fixed/hardcoded configurable/flexible/variable",
    "nesting": "flat nested",
    "centrality": "centralized/centralised decentralized/decentralised/distributed",
    "maturity": "experimental/alpha/beta production-ready/mature",
    "outlook": "optimistic pessimistic",
    "chronotype": "night_owl early_bird",
    "progress": "finished/done/merged/shipped/resolved unfinished_/pending/draft",
    "identifier": "uuid/guid integer/int/serial/bigint ulid",
    "earliness": "early late",
    "order": "before after",
    "sorting": "ascending descending",
    "recency": "newest/latest oldest",
    "place in line": "first last",
    "control": "automatic manual",
    "timing": "sync/synchronously async/asynchronously",
    "concurrency": "parallel/concurrently sequentially/serially/sequential randomly",
    "threading": "single-threaded multi-threaded/multithreaded",
    "loading": "lazy/lazily eager/eagerly",
    "typing": "static/statically dynamic/dynamically",
    "anchoring": "absolute relative",
    "audience": "internal/private external/public",
    "environment": "production staging development",
    "storage": "disk/filesystem memory",
    "spelling": "british american",
    "support": "deprecated supported/maintained",
    "difficulty": "easy/simple hard/difficult/complex",
    "price": "cheap/affordable expensive",
    "strictness": "strict lenient/loose/relaxed",
    "permanence": "permanent/persistent temporary/ephemeral",
    "direction": "increase decrease",
    "dedication": "shared dedicated/separate/isolated",
    "tier": "client/client-side server/server-side",
    "multiplicity": "single_ double",
    "indentation": "tab space",
    "letter case": "snake_case camelcase pascalcase kebab-case uppercase lowercase",
    "line ending": "lf crlf",
    "encoding": "utf-8 utf-16 latin-1 ascii",
    "export style": "default_ named_",
    "architecture": "monolith/monolithic microservice",
    "repository layout": "monorepo polyrepo",
    "merge style": "rebase merge_ squash",
    "trunk": "main master develop trunk",
    "log level": "trace debug info warning error",
    "programming language": "python java kotlin go rust ruby php c# c++ swift scala elixir typescript"
    " javascript/node haskell dart",
    "data format": "json xml yaml toml csv protobuf parquet ini plaintext",
    "API style": "rest graphql grpc soap",
    "web protocol": "http https",
    "transport protocol": "tcp udp",
    "database": "postgres mysql mariadb sqlite mongodb oracle dynamodb cassandra cockroachdb",
    "cache": "redis memcached valkey",
    "message broker": "kafka rabbitmq sqs nats",
    "cloud": "aws/s3/ec2 azure gcp/gcs heroku vercel netlify digitalocean hetzner fly.io",
    "code host": "github gitlab bitbucket",
    "version control": "git mercurial svn/subversion",
    "CI service": "github_actions jenkins circleci travis gitlab_ci buildkite teamcity",
    "JavaScript package manager": "npm pnpm yarn bun",
    "Python package manager": "pip poetry uv pipenv conda pdm",
    "build tool": "maven gradle bazel",
    "bundler": "webpack vite rollup esbuild parcel",
    "interface framework": "react/next.js vue/nuxt angular svelte",
    "web framework": "django flask fastapi rails express laravel",
    "JavaScript test runner": "jest vitest mocha jasmine",
    "Python test runner": "pytest unittest nose",
    "browser test runner": "playwright cypress selenium",
    "web server": "nginx apache caddy",
    "provisioning tool": "terraform pulumi cloudformation",
    "password hash": "bcrypt argon2 scrypt pbkdf2 md5 sha-1/sha1 sha-256/sha256",
    "license": "mit apache-2.0 gpl/gplv3/gpl-3.0 bsd agpl mpl",
    "operating system": "windows macos/mac linux/ubuntu/debian/fedora/alpine",
    "phone system": "ios/iphone android",
    "editor": "vim/neovim emacs vscode intellij/pycharm sublime zed",
    "shell": "bash zsh fish powershell",
    "browser": "chrome firefox safari",
    "tracker": "jira linear trello asana clickup youtrack",
    "ORM": "prisma drizzle typeorm sequelize knex sqlalchemy peewee hibernate jooq gorm",
    "JavaScript linter": "eslint biome tslint oxlint",
    "Python linter": "flake8 pylint ruff",
    "type checker": "mypy pyright",
    "state library": "redux zustand mobx recoil jotai pinia vuex",
    "styling library": "tailwind bootstrap sass/scss styled-components",
    "schema library": "zod joi yup valibot pydantic marshmallow",
    "logging library": "winston pino bunyan loguru structlog log4j logback",
    "date library": "moment.js day.js/dayjs date-fns luxon",
    "task queue": "celery dramatiq rq sidekiq resque bullmq",
    "workflow engine": "airflow dagster prefect luigi",
    "search engine": "elasticsearch opensearch meilisearch typesense solr algolia",
    "vector store": "pinecone qdrant weaviate milvus chroma pgvector",
    "warehouse": "snowflake bigquery redshift databricks",
    "learning framework": "pytorch tensorflow/keras jax",
    "game engine": "unity unreal godot",
    "desktop framework": "electron tauri",
    "site generator": "sphinx mkdocs docusaurus jekyll gatsby eleventy",
    "mail service": "sendgrid mailgun postmark ses",
    "payment service": "stripe adyen braintree paddle",
    "sign-in service": "auth0 okta keycloak cognito clerk",
    "error tracker": "sentry rollbar bugsnag",
    "flag service": "launchdarkly unleash flagsmith",
    "versioning": "semver calver",
}

FAMILY_OF: dict[str, tuple[str, str]] = {
    word: (family, member) for family, listed in _FAMILIES.items() for word, member in aliases(listed).items()
}
"""Each word's family, and the member that it counts as."""

TIMES = frozenset({"weekday", "season", "time of day"})
PLATFORMS = frozenset({"operating system", "phone system", "browser", "environment"})
"""Software may run on several of these."""
SAID_BY_VERBS = frozenset(
    {"marital status", "merge style", "support", "direction", "dedication", "tenure", "progress"}
)
REGIONS = frozenset({"country", "state", "continent"})
MIXED_FREELY = frozenset(
    {"programming language", "data format", "language", "color", "channel", "transport", "environment"}
)
"""Families of which one project or person may well use several, unless a purpose is named."""
