"""The words that claims and queries are made of."""


def options(text: str) -> list[str]:
    return [option.strip() for option in text.split(",")]


# A subject is one of each, such as "legacy billing worker".
EDITIONS = options(",legacy,internal,partner,mobile,European")
AREAS = options(
    """billing, search, mail, export, login, ledger, catalogue, checkout, shipping, reporting,
    warehouse, profile, chat, maps, video, archive, payroll, pricing, fraud, onboarding, support,
    analytics, inventory, refunds, notifications, permissions, scheduling, translation, tax,
    reviews, recommendations, subscriptions, audit, telemetry, booking, loyalty, contracts,
    moderation, advertising, procurement"""
)
PARTS = options(
    """service, worker, API, dashboard, library, client, proxy, scheduler, importer, pipeline,
    gateway, console, indexer, frontend, backend, SDK"""
)

SLOTS = {
    "person": options("Ada, Ben, Chiara, Dmitri, Esi, Farid, Grace, Hiro, Ines, Jonas, Kavya, Leo"),
    "team": options("platform, payments, growth, security, data, infrastructure, product, design"),
    "language": options("Rust, Go, Python, TypeScript, Kotlin, Java, Elixir, C#"),
    "database": options("PostgreSQL, MySQL, SQLite, DynamoDB, MongoDB, Cassandra, ClickHouse"),
    "broker": options("Kafka, RabbitMQ, SQS, NATS, Redis streams"),
    "host": options("Kubernetes, Lambda, bare metal, Cloud Run, Nomad, ECS"),
    "city": options("Frankfurt, Dublin, Virginia, Oregon, Singapore, Sydney, Stockholm"),
    "day": options("Mondays, Tuesdays, Wednesdays, Thursdays, Fridays, weekends"),
    "month": options("January, March, April, June, August, September, November"),
    "period": options("hour, night, week, month, quarter"),
    "format": options("JSON, Protobuf, Avro, CSV, Parquet, MessagePack"),
    "data": options("invoices, sessions, images, orders, events, uploads, receipts, drafts"),
    "private": options("email addresses, card numbers, phone numbers, home addresses, birthdays"),
    "monitor": options("Grafana, Datadog, Sentry, Honeycomb, Prometheus"),
    "ci": options("GitHub Actions, Buildkite, Jenkins, CircleCI, GitLab CI"),
    "login": options("OAuth, mutual TLS, signed cookies, single sign-on, API keys"),
    "few": options("2, 3, 4, 5, 6, 8"),
    "many": options("10, 15, 20, 30, 45, 60, 90"),
    "lots": options("100, 200, 250, 500, 800, 1000"),
}

# By kind of claim. `it` is the subject.
CLAIMS = {
    "fact": [
        "The {it} is written in {language}",
        "The {it} keeps its {data} in {database}",
        "The {team} team owns the {it}",
        "{person} is the first contact for incidents in the {it}",
        "The {it} runs on {host} in {city}",
        "Requests to the {it} time out after {many} seconds",
        "The {it} publishes {format} messages to {broker}",
        "Errors from the {it} show up in {monitor}",
        "Backups of the {it} are taken every {period} and kept for {many} days",
        "The {it} handles about {lots} requests a second at peak",
        "The integration tests of the {it} need a local {database}",
        "A full build of the {it} takes {many} minutes on {ci}",
        "Callers authenticate to the {it} with {login}",
        "The {it} has {few} replicas in production",
        "Last {month}'s outage of the {it} was caused by a backlog of {data}",
        "{person} wrote the runbook for the {it}",
    ],
    "decision": [
        "We release the {it} on {day}",
        "We will move the {it} to {host} by {month}",
        "We decided to cache {data} in the {it} for {many} minutes",
        "The {it} retries failed calls {few} times, with exponential backoff",
        "We dropped {format} support from the {it} because nobody used it",
        "The budget for the {it} is {lots} euros a month",
        "Version {few} of the {it} is supported until {month}",
        "New features in the {it} go to {many} percent of customers first",
    ],
    "constraint": [
        "The {it} must never log {private}",
        "Changes to the {it} need approval from the {team} team",
        "Always rotate the credentials of the {it} every {period}",
        "Do not run migrations on the {it} on {day}",
        "The {it} must answer within {lots} milliseconds",
        "Test coverage of the {it} must stay above {many} percent",
        "The {it} has to encrypt {private} at rest",
        "When the {it} is down for {many} minutes, page {person}",
        "Files sent to the {it} may be at most {lots} MB",
        "The {it} must delete old {data} after {lots} days",
    ],
    "preference": [
        "{person} prefers small pull requests in the {it}",
        "Prefer {format} for fixtures in the {it}",
        "The {team} team likes a demo of the {it} every {period}",
        "Avoid adding {language} dependencies to the {it}",
        "Keep functions in the {it} under {many} lines where possible",
        "Design reviews for the {it} are best held on {day}",
    ],
}

QUERIES = [
    "Who owns the {it}?",
    "Which database does the {it} use?",
    "When can I release the {it}?",
    "How long does the {it} keep {data}?",
    "What are the rules on {private} in the {it}?",
    "Where does the {it} run?",
    "Fix the timeouts in the {it}",
    "Add {format} export of {data} to the {it}",
    "Find out why the {it} build fails on {ci}",
    "Move the {it} to {host}",
    "Write integration tests for the {it}",
    "{it} retry policy",
]
